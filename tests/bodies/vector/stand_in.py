"""A Vector on loopback. As on the robot, one TLS port serves both gRPC and JSON."""

import asyncio
import datetime
import json
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import grpc
from anki_vector.messaging import client, protocol
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.bodies.vector.firmware import TOKEN, Firmware

NAME, SERIAL = "Vector-A1B2", "00e20145"


def _variables():
    """Each one's usual value, lowest and highest."""
    found = {"ProcFace_Display": (0, 0, 4), "ProcFace_NominalEyeSpacing": (92, -184, 184)}
    found |= {f"ProcFace_Scale{axis}": (1, 0, 4) for axis in "XY"}
    for eye in ("Left", "Right"):
        found[f"{eye}_EyeAngle"] = (0, -360, 360)
        for lid in ("Upper", "Lower"):
            found |= {f"{eye}_{lid}LidY": (0, 0, 1), f"{eye}_{lid}LidBend": (0, -1, 1)}
            for corner in ("InnerRadiusX", "InnerRadiusY", "OuterRadiusX", "OuterRadiusY"):
                found[f"{eye}_{lid}{corner}"] = (0.5, 0, 1)
    return found


VARIABLES = _variables()


@cache
def credentials(name=NAME, issue=0):
    """A self-signed certificate that holds only his name, and its key."""
    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    dates = datetime.datetime(2018, 1, 1), datetime.datetime(2118, 1, 1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), issue + 1, *dates)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem), secret


class _Gatekeeper(grpc.ServerInterceptor):
    def intercept_service(self, continuation, details):
        if dict(details.invocation_metadata).get("authorization") == f"Bearer {TOKEN}":
            return continuation(details)
        return grpc.stream_stream_rpc_method_handler(
            lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "Bad token")
        )


class StandIn(Firmware):
    """`closed_port` refuses connections, as a production robot's console does."""

    def __init__(self, folder):
        super().__init__()
        self.variables = {name: entry[0] for name, entry in VARIABLES.items()}
        self.colors, self.settings_status, self.is_on = [], 200, True
        self._closers, self._writers = ExitStack(), set()
        self._grpc_port = self._serve_grpc()
        self._json_port = self._serve_http(do_POST=lambda call: self._update_settings(call))
        self.console_port = self._serve_http(do_GET=lambda call: self._console(call))
        unused = self._closers.enter_context(socket.socket())
        unused.bind(("127.0.0.1", 0))
        self.closed_port = unused.getsockname()[1]
        self._serve_tls(folder)
        self._closers.callback(self.kill)

    @property
    def color(self):
        return self.settings.get("custom_eye_color", {"enabled": False})

    def kill(self):
        """Drops every connection without a word, until `is_on` is set again."""

        async def drop():
            for writer in self._writers:
                writer.transport.abort()

        self.is_on = False
        if self.sound:
            self.sound.cut_off = True
        asyncio.run_coroutine_threadsafe(drop(), self._loop).result()

    def close(self):
        self._closers.close()

    def _serve_grpc(self):
        pool = self._closers.enter_context(ThreadPoolExecutor(16))
        server = grpc.server(pool, interceptors=[_Gatekeeper()])
        client.add_ExternalInterfaceServicer_to_server(self, server)
        # The robot has these, which the SDK's servicer leaves out.
        more = {
            name: grpc.unary_unary_rpc_method_handler(
                method,
                getattr(protocol, f"{name}Request").FromString,
                lambda reply: reply.SerializeToString(),
            )
            for name, method in (
                ("AppIntent", self.AppIntent),
                ("PullJdocs", self.pull_jdocs),
                ("UpdateSettings", self.update_settings),
            )
        }
        service = "Anki.Vector.external_interface.ExternalInterface"
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, more)])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        self._closers.callback(lambda: server.stop(0).wait())
        return port

    def _serve_http(self, **methods):
        handler = type("Handler", (BaseHTTPRequestHandler,), methods | {"log_message": _hush})
        server = self._closers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self._closers.callback(server.shutdown)
        return server.server_port

    def _serve_tls(self, folder):
        (folder / "robot.pem").write_bytes(b"".join(credentials()))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "robot.pem")
        context.set_alpn_protocols(["h2", "http/1.1"])
        ready = threading.Event()

        async def serve():
            self._loop, self._over = asyncio.get_running_loop(), asyncio.Event()
            server = await asyncio.start_server(self._pass_on, "127.0.0.1", 0, ssl=context)
            self.port = server.sockets[0].getsockname()[1]
            ready.set()
            await self._over.wait()
            server.close()

        thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
        thread.start()
        ready.wait()
        self._closers.callback(thread.join)
        self._closers.callback(self._loop.call_soon_threadsafe, self._over.set)

    async def _pass_on(self, reader, writer):
        async def pipe(source, sink):
            with suppress(OSError):
                while self.is_on and (data := await source.read(65536)):
                    sink.write(data)
            sink.close()

        is_grpc = writer.get_extra_info("ssl_object").selected_alpn_protocol() == "h2"
        port = self._grpc_port if is_grpc else self._json_port
        with suppress(asyncio.CancelledError):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
            self._writers |= {writer, inner_writer}
            await asyncio.gather(pipe(reader, inner_writer), pipe(inner_reader, writer))
            self._writers -= {writer, inner_writer}

    def _update_settings(self, call):
        body = json.loads(call.rfile.read(int(call.headers["content-length"])))
        if call.headers["authorization"] != f"Bearer {TOKEN}":
            return _reply(call, 401)
        self.need(call.path == "/v1/update_settings", "no such route")
        self.need(body.get("update_settings") is True, "update_settings is not true")
        color = body["settings"]["custom_eye_color"]
        fractions = [color.get(name, 0) for name in ("hue", "saturation")]
        self.need(all(0 <= each <= 1 for each in fractions), "colour out of range")
        if self.settings_status == 200:
            self.colors.append(color)
            if isinstance(self.settings, dict):
                self.settings = self.settings | body["settings"]
        return _reply(call, self.settings_status, "{}")

    def _console(self, call):
        self.need("authorization" not in call.headers, "the token went over plain HTTP")
        url = urlsplit(call.path)
        parts, text = [value for _, value in parse_qsl(url.query)], ""
        if url.path == "/consolevarget":
            value = self.variables.get(parts[0])
            text = "Variable not found<br>" if value is None else f"{value:f}<br>"
        elif self.need(url.path == "/consolevarset", "no such route"):
            variables = dict(self.variables)
            for name, value in zip(parts[::2], parts[1::2], strict=True):
                if not self.need(name in variables, "no such variable"):
                    text += f"Variable not found {name}<br>"
                    continue
                self.need(
                    VARIABLES[name][1] <= float(value) <= VARIABLES[name][2],
                    "a variable out of range",
                )
                variables[name], text = float(value), f"{text}{value}<br>"
            self.variables = variables
        _reply(call, 200, text)


def _reply(call, status, text=""):
    call.send_response(status)
    call.send_header("Content-Length", len(text))
    call.end_headers()
    call.wfile.write(text.encode())


def _hush(*_):
    """The server would otherwise print each request."""
