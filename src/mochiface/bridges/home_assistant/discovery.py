"""Announces the robot over mDNS, which is how Home Assistant finds it and follows its address."""

import asyncio
from contextlib import AsyncExitStack
from ipaddress import ip_address

import ifaddr
from zeroconf import Error, IPVersion
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from mochiface.bridges.home_assistant.identity import Identity
from mochiface.runtime.runtime import Runtime

_SERVICE = "_esphomelib._tcp.local."
_LOOK_SECONDS = 15
_WARNING = "home assistant discovery"


def addresses_for(bound: str) -> list[str]:
    """Where other machines can reach a socket that is bound to this address, if anywhere."""
    own = ip_address(bound)
    ips = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    every = (ip if isinstance(ip, str) else ip[0] for ip in ips)
    found = {ip_address(each) for each in every} if own.is_unspecified else {own}
    usable = (each for each in found if not (each.is_loopback or each.is_link_local))
    return sorted(str(each) for each in usable if each.version == own.version)


async def announce(
    runtime: Runtime, identity: Identity, bound: str, port: int, details: dict[str, str]
) -> None:
    """Goes on until it is cancelled. A network that comes late or changes is taken up."""
    announced: tuple[list[str], str] | None = None
    service = AsyncExitStack()
    try:
        while True:
            addresses, name = addresses_for(bound), runtime.snapshot().settings["name"]
            if (addresses, name) != announced:
                await service.aclose()
                try:
                    if addresses:
                        about = details | {"friendly_name": name}
                        await _register(service, identity, addresses, port, about)
                    announced = (addresses, name)
                    runtime.warnings.clear(_WARNING)
                except (Error, OSError) as error:
                    announced, why = None, getattr(error, "strerror", None) or type(error).__name__
                    text = f"Home Assistant cannot discover this robot: {why}. Add it by address."
                    runtime.warnings.warn(_WARNING, text)
            await asyncio.sleep(_LOOK_SECONDS)
    finally:
        runtime.warnings.clear(_WARNING)
        await service.aclose()


async def _register(
    service: AsyncExitStack,
    identity: Identity,
    addresses: list[str],
    port: int,
    details: dict[str, str],
) -> None:
    version = IPVersion.V6Only if ":" in addresses[0] else IPVersion.V4Only
    mdns = await service.enter_async_context(AsyncZeroconf(addresses, ip_version=version))
    encryption = "Noise_NNpsk0_25519_ChaChaPoly_SHA256"
    info = AsyncServiceInfo(
        _SERVICE,
        f"{identity.name}.{_SERVICE}",
        port=port,
        properties=details | {"mac": identity.mac, "api_encryption": encryption},
        server=f"{identity.name}.local.",
        parsed_addresses=addresses,
    )
    # The name is this robot's alone, so only its own record from an earlier run could clash.
    await mdns.async_register_service(info, cooperating_responders=True)
