"""Fetches the sound of an announcement or a reply, within limits."""

import asyncio
from functools import cache

import httpx

from mochiface.core.model.errors import MochifaceError

MOST_BYTES = 20_000_000
FETCH_SECONDS = 30.0
# Home Assistant waits five minutes for an announcement, with its fetching.
MOST_SOUND_SECONDS = 240
_MOST_REDIRECTS = 3

_certificates = cache(httpx.create_ssl_context)


async def fetch_sound(url: str) -> bytes:
    """The robot's own kind of samples. No message repeats the address, which may hold a token."""
    if not url.lower().startswith(("http://", "https://")):
        raise MochifaceError("Only http and https addresses are fetched.")
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            return await asyncio.to_thread(_decode, await _download(url))
    except TimeoutError:
        raise MochifaceError(f"The sound did not come within {FETCH_SECONDS:g} seconds.") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, ExceptionGroup):
        raise MochifaceError(
            "The sound's address cannot be reached. "
            "Check the local address under Settings, System, Network in Home Assistant."
        ) from None


async def _download(url: str) -> bytes:
    # Reading the certificates takes a while, and a proxy has no business with the house.
    verify, file = await asyncio.to_thread(_certificates), bytearray()
    async with httpx.AsyncClient(verify=verify, trust_env=False, timeout=None) as client:
        request = client.build_request("GET", url, headers={"Accept-Encoding": "identity"})
        # httpx would read the whole body of a redirect that it followed itself.
        for _ in range(_MOST_REDIRECTS + 1):
            response = await client.send(request, stream=True)
            if not response.next_request:
                break
            request = response.next_request
            await response.aclose()
        if not response.is_success:
            raise MochifaceError(f"The sound's server answered with code {response.status_code}.")
        async for part in response.aiter_raw():
            file += part
            if len(file) > MOST_BYTES:
                raise MochifaceError(f"The sound is over {MOST_BYTES // 1_000_000} MB.")
    return bytes(file)


def _decode(file: bytes) -> bytes:
    from mochiface.audio.decode import decode_bytes
    from mochiface.audio.levels import to_pcm

    return to_pcm(decode_bytes(file, "The sound", MOST_SOUND_SECONDS))
