"""The certificate that `run --https` serves. It is made once, and kept in the home folder."""

import ipaddress
import json
import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.worker import run_in_worker

_LIFE = timedelta(days=800)  # Apple's systems refuse more than 825.
_SLACK = timedelta(days=2)


def certificate_file(home: Path) -> Path:
    return home / "https" / "certificate.pem"


def trusting(home: Path) -> ssl.SSLContext:
    """For a client that trusts this robot's certificate and no other."""
    try:
        return ssl.create_default_context(cafile=certificate_file(home))
    except OSError:
        raise MochifaceError(
            f"{certificate_file(home)} cannot be read. Start the robot again to renew it."
        ) from None


def ensure_certificate(home: Path, address: str) -> tuple[Path, Path]:
    """The files of a certificate and key that are good for this machine's names and `address`."""
    certificate = certificate_file(home)
    key, note = certificate.with_name("key.pem"), certificate.with_name("about.json")
    host = socket.gethostname().encode("ascii", "ignore").decode().lower() or "localhost"
    names = {"localhost", "127.0.0.1", "::1", host, f"{host.partition('.')[0]}.local", address}
    now = datetime.now(UTC)
    # The note spares each start the import of a library that could read the certificate.
    with suppress(OSError, ValueError, KeyError, TypeError):
        about = json.loads(note.read_bytes())
        age = now - datetime.fromisoformat(about["made"])
        is_current = -_SLACK < age < _LIFE - 15 * _SLACK
        if is_current and names <= set(about["names"]):
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key)
            return certificate, key
        names |= set(about["names"])
    public, private = run_in_worker(_generate, sorted(names), now)
    try:
        note.unlink(missing_ok=True)
        write_atomically(key, private, private=True)
        write_atomically(certificate, public)
        about = {"made": now.isoformat(), "names": sorted(names)}
        write_atomically(note, json.dumps(about).encode())
    except OSError as error:
        raise MochifaceError(f"Cannot save a certificate in {home}: {error.strerror}.") from None
    return certificate, key


def _generate(names: list[str], now: datetime) -> tuple[bytes, bytes]:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    def general(name: str) -> x509.GeneralName:
        try:
            return x509.IPAddress(ipaddress.ip_address(name))
        except ValueError:
            return x509.DNSName(name)

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "mochiface")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _SLACK)
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(map(general, names)), critical=False)
        # It is no authority, so a device that trusts it trusts it for these names alone.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return certificate.public_bytes(pem), private
