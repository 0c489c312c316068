"""Talks to the running robot, found through the home folder."""

import ssl
from typing import Any

import httpx

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.home import home_folder
from mochiface.server.address import announced, read_token
from mochiface.server.tls import trusting


class NotRunningError(MochifaceError):
    def __init__(self) -> None:
        super().__init__("No robot is running. Start one with: mochiface run")


def find_robot() -> tuple[str, dict[str, str], ssl.SSLContext | bool]:
    """Its address, the headers that let us in, and what to check its certificate with."""
    home = home_folder()
    url, token = announced(home), read_token(home)
    if url is None:
        raise NotRunningError
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return url, headers, trusting(home) if url.startswith("https:") else True


def call(
    method: str, path: str, body: dict[str, Any] | None = None, seconds: float | None = 10
) -> Any:
    """The robot's JSON answer. Its refusal is raised as a `MochifaceError`."""
    url, headers, verify = find_robot()
    try:
        # A proxy from the environment must see neither the token nor the words.
        response = httpx.request(
            method,
            url + path,
            json=body,
            headers=headers,
            timeout=seconds,
            verify=verify,
            trust_env=False,
        )
        answer = response.json()
    except (httpx.ConnectError, ValueError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            message = f"What answers at {url} does not have this robot's certificate."
            raise MochifaceError(message) from None
        raise NotRunningError from None
    except httpx.HTTPError:
        raise MochifaceError(f"The robot at {url} did not answer.") from None
    if response.is_error:
        raise MochifaceError(str(answer.get("detail", answer)))
    return answer
