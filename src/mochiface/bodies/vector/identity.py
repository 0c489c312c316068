"""Which robot to reach, and with what, from the SDK's own sdk_config.ini."""

import configparser
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from mochiface.bodies.vector.settings import VectorSettings
from mochiface.core.model.errors import MochifaceError

_ADDRESS = re.compile(r"(?:https?://)?(?:\[([\da-fA-F:]+)\]|([\w.-]+))(?::(\d{1,5}))?/?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Identity:
    """One robot's entry in the file `source`. An IPv6 `host` is in brackets, as in a URL."""

    serial: str
    name: str
    host: str
    port: int
    certificate: str = field(repr=False)
    certificate_path: Path
    token: str = field(repr=False)
    source: Path

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"


def read_identity(settings: VectorSettings) -> Identity:
    """Reads the chosen robot's entry. No error quotes a line, which might hold the token."""
    path = Path(os.path.expanduser(settings.config))  # noqa: PTH111 (Path's raises on ~nobody)
    path = path / "sdk_config.ini" if path.is_dir() else path
    robots = _read_sections(path)
    serial = _choose(robots, settings.robot, path)
    values, where = robots[serial], f"{path}, [{serial}]"
    if missing := [key for key in ("ip", "name", "guid") if not values.get(key)]:
        raise MochifaceError(f"{where} has no {' or '.join(missing)}. Copy it from wire-pod again.")
    if not re.fullmatch(r"[!-~]+", values["guid"]):
        raise MochifaceError(f"{where}: The token (guid) is damaged. Copy it from wire-pod again.")
    if not re.fullmatch(r"[\w.-]{1,63}", name := values["name"].replace(" ", "-"), re.ASCII):
        raise MochifaceError(f"{where}: The name should be like Vector-A1B2.")
    if not (address := _ADDRESS.fullmatch(values["ip"])):
        raise MochifaceError(f"{where}: The address (ip) should be like 192.168.1.50.")
    port = address[3] or values.get("port") or "443"
    if not (re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 65536):
        raise MochifaceError(f"{where}: The port should be a number, and is usually 443.")
    certificate = _find_certificate(values.get("cert", ""), f"{name}-{serial}.cert", path)
    return Identity(
        serial=serial.lower(),
        name=name,
        host=address[2] or f"[{address[1]}]",
        port=int(port),
        certificate=_read_certificate(certificate),
        certificate_path=certificate,
        token=values["guid"],
        source=path,
    )


def _read_sections(path: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(
        strict=False, interpolation=None, inline_comment_prefixes=("#", ";")
    )
    try:
        # An indented line would otherwise be read as more of the value above it.
        parser.read_file(line.strip() for line in path.read_text("utf-8-sig").splitlines())
    except FileNotFoundError:
        raise MochifaceError(
            f"There is no {path}. Copy it and the .cert file from the .anki_vector folder on the "
            "machine that runs wire-pod, or set config in [vector]."
        ) from None
    except OSError as error:
        raise MochifaceError(f"{path}: Cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise MochifaceError(f"{path}: This is not UTF-8 text. Save it as UTF-8.") from None
    except configparser.ParsingError as error:
        line = getattr(error, "lineno", None) or error.errors[0][0]
        raise MochifaceError(
            f"{path}: Line {line} cannot be read. Expected [SERIAL], and then lines of KEY = VALUE."
        ) from None
    return {
        serial.strip(): {key: value.strip("\"' ") for key, value in parser[serial].items()}
        for serial in parser.sections()
    }


def _choose(robots: dict[str, dict[str, str]], wanted: str | None, path: Path) -> str:
    if not robots:
        raise MochifaceError(f"{path} lists no robot. Copy it from wire-pod again.")
    names = {serial: values.get("name", "") for serial, values in robots.items()}
    key = (wanted or "").strip().replace(" ", "-").lower()
    found = [serial for serial, name in names.items() if key in ("", serial.lower(), name.lower())]
    if len(found) == 1:
        return found[0]
    known = ", ".join(f"{serial} ({name[:11]})" for serial, name in names.items())
    problem = "lists several robots" if found else f"has no robot {wanted!r}"
    raise MochifaceError(f"{path} {problem}. Set robot in [vector] to one of: {known}.")


def _find_certificate(given: str, usual_name: str, source: Path) -> Path:
    """The certificate's path. In a copied file it is wrong, so this looks beside the file too."""
    # A Windows path splits at either kind of slash.
    name = PureWindowsPath(given).name or usual_name
    for place in (os.path.expanduser(given), name, usual_name):  # noqa: PTH111
        if os.path.isfile(path := source.parent / place):  # noqa: PTH113 (Path's raises on EACCES)
            return path
    raise MochifaceError(
        f"The certificate {name} is missing. Copy it to {source.parent} from the .anki_vector "
        "folder on the machine that runs wire-pod."
    )


def _read_certificate(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError, TypeError):
        raise MochifaceError(f"{path} is not a certificate. Copy it from wire-pod again.") from None
    except OSError as error:
        raise MochifaceError(f"The certificate {path} cannot be read: {error.strerror}.") from None
    return text
