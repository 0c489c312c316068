"""Binds the port, runs uvicorn on the asyncio loop, and says where the page is."""

import errno
import ipaddress
import logging
import os
import socket
import sys
import threading
import webbrowser
from concurrent.futures import Future, wait
from contextlib import suppress

import uvicorn
from websockets.exceptions import InvalidState

from mochiface.bridges.home_assistant.link import HomeAssistantLink
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import MAX_JSON_BYTES
from mochiface.server import address
from mochiface.server.app import make_app
from mochiface.voice.conversation import Conversation


class Server:
    """`link` opens the page, and carries the token if one is needed."""

    def __init__(
        self,
        conversation: Conversation,
        home_assistant: HomeAssistantLink,
        host: str,
        port: int | None,
        https: bool = False,
    ) -> None:
        runtime = self._runtime = conversation.runtime
        self._socket = _bind(host, port)
        bound, port = self._socket.getsockname()[:2]
        ip = ipaddress.ip_address(bound)
        local = name = f"[{ip}]" if ip.version == 6 else str(ip)
        if ip.is_unspecified:
            local, name = "[::1]" if ip.version == 6 else "127.0.0.1", socket.gethostname()
            name += "" if "." in name else ".local"
        scheme, certificate, key = "http", None, None
        if https:
            from mochiface.server.tls import ensure_certificate

            try:
                scheme, (certificate, key) = (
                    "https",
                    ensure_certificate(runtime.home, local.strip("[]")),
                )
            except BaseException:
                self._socket.close()
                raise
        self._local_url = f"{scheme}://{local}:{port}"
        self._query = "" if ip.is_loopback else f"/?token={address.ensure_token(runtime.home)}"
        self.link = f"{scheme}://{name}:{port}{self._query}"
        config = uvicorn.Config(
            make_app(conversation, home_assistant, local if ip.is_loopback else None, (ip, port)),
            ws="websockets-sansio",
            ws_max_size=MAX_JSON_BYTES,
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        self._server = uvicorn.Server(config)
        self._serving: Future[None] | None = None

    def start(self, open_page: bool) -> None:
        self._serving = self._runtime.tasks.submit(self._serve())
        try:
            address.announce(self._runtime.home, self._local_url)
        except OSError as error:
            cause = f"{self._runtime.home} cannot be written ({error.strerror})"
            self._runtime.warnings.warn("home", f"{cause}, so commands will not find this robot.")
        print(f"mochiface is at {self.link}", file=sys.stderr, flush=True)
        if open_page and _has_screen():
            link = self._local_url + self._query
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    def close(self) -> None:
        address.withdraw(self._runtime.home, self._local_url)
        self._server.should_exit = True
        if self._serving:
            wait([self._serving], timeout=3)
        self._socket.close()

    async def _serve(self) -> None:
        thread = threading.get_ident()

        def is_news(record: logging.LogRecord) -> bool:
            # Closing cuts off the requests under way, and uvicorn would log each as a crash.
            return not (self._server.should_exit and record.thread == thread)

        log = logging.getLogger("uvicorn.error")
        log.addFilter(is_news)
        try:
            # uvicorn raises this if it says goodbye to a page that is itself just leaving.
            with suppress(InvalidState):
                await self._server.serve([self._socket])
        finally:
            log.removeFilter(is_news)


def _bind(host: str, port: int | None) -> socket.socket:
    wanted = address.DEFAULT_PORT if port is None else port
    if not 0 <= wanted <= 65535:
        raise MochifaceError(f"The port must be from 0 to 65535, not {wanted}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), wanted), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise MochifaceError(f"Cannot serve on {host}, port {wanted}: {error}.") from None
        if port is None:
            return _bind(host, 0)
        raise MochifaceError(
            f"Port {port} is in use, perhaps by another mochiface. "
            f"Stop that, or choose another, as in --port {port % 65535 + 1}."
        ) from None
    # Connections inherit this. Without it a reply waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the user's terminal."""
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
