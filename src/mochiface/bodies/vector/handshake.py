"""TLS with the robot. gRPC calls every failure "unavailable", so the cause is found here first."""

import socket
import ssl
from typing import Any

from mochiface.bodies.vector.identity import Identity
from mochiface.core.model.errors import MochifaceError

_CONNECT_SECONDS = 4


def tls_context(identity: Identity) -> ssl.SSLContext:
    """A context that trusts only his certificate, which holds his name but no address."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(cadata=identity.certificate)
    return context


def check_handshake(identity: Identity) -> None:
    """Raises if the address, the certificate or the name is wrong. It sends no token."""
    name, address, source = identity.name, identity.address, identity.source
    place = identity.host.strip("[]"), identity.port
    try:
        with (
            socket.create_connection(place, _CONNECT_SECONDS) as plain,
            tls_context(identity).wrap_socket(plain) as secure,
        ):
            shown: Any = secure.getpeercert()
    except ssl.SSLCertVerificationError as error:
        raise MochifaceError(
            f"The certificate {identity.certificate_path} does not fit the robot at {address} "
            f"({error.verify_message}). Copy it from wire-pod again, since clearing his data "
            "makes a new one, and check that the address is his."
        ) from None
    except ssl.SSLError:
        raise MochifaceError(
            f"What answers at the address {address} is not a Vector. Correct ip in {source}."
        ) from None
    except (OSError, UnicodeError):
        raise MochifaceError(
            f"{name} does not answer at the address {address}. Switch him on, and check ip in "
            f"{source}: on his charger, press his button twice, then raise and lower his lift."
        ) from None
    names = [value for part in shown["subject"] for key, value in part if key == "commonName"]
    names += [value for _, value in shown.get("subjectAltName", ())]
    if names and name.lower() not in map(str.lower, names):
        raise MochifaceError(
            f"The name {name} is wrong: the robot at {address} is {names[0]}. "
            f"Correct name in {source}."
        )


def refused_token(identity: Identity) -> MochifaceError:
    return MochifaceError(
        f"{identity.name} refused the token (guid) in {identity.source}. "
        "Copy that file from wire-pod again, since setting him up anew changes it."
    )
