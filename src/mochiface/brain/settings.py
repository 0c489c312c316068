"""The sections of settings.toml that the brain follows."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Text

NONE = "none"  # In place of a model's name: do without.


def _address(url: str, schemes: tuple[str, ...], example: str) -> str:
    # No message repeats the address, since people paste keys into it.
    url = url.strip()
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise MochifaceError(f'Give an address such as "{example}".') from None
    whole = parts.scheme in schemes and parts.hostname and (port or parts.scheme != "tcp")
    if url and not (whole and url.isprintable() and " " not in url):
        raise MochifaceError(f'Give an address such as "{example}".')
    if parts.username or parts.password or parts.query or parts.fragment:
        raise MochifaceError("Give the address alone, with no password and nothing after a ?.")
    return url


def _web(url: str) -> str:
    return _address(url, ("http", "https"), "http://localhost:11434/v1")


def _wyoming(usual_port: int) -> AfterValidator:
    return AfterValidator(lambda url: _address(url, ("tcp",), f"tcp://192.168.1.20:{usual_port}"))


def _key(key: SecretStr) -> SecretStr:
    value = key.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise MochifaceError("A key is one line of plain letters and signs. Copy it again.")
    return SecretStr(value)


class LlmSettings(Spec):
    """With a `url`, `model` is the server's name for it. Without, it runs on this machine."""

    url: Annotated[Text, AfterValidator(_web)] = ""
    model: Text = ""
    key: Annotated[SecretStr, AfterValidator(_key)] = SecretStr("")
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = 25
    lines: bool = True


class VoiceSettings(Spec):
    """`model` beats the mode's voice. With a `url`, a Wyoming server speaks."""

    url: Annotated[Text, _wyoming(10200)] = ""
    model: Text = ""


class HearingSettings(Spec):
    """`device` is part of a microphone's name. With a `url`, a Wyoming server recognises."""

    listen: bool = False
    url: Annotated[Text, _wyoming(10300)] = ""
    model: Text = ""
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] = "en"
    wake_word: Text = "hey_jarvis"
    device: Text = ""
    pause_seconds: Annotated[float, Field(ge=0.2, le=5)] = 0.7
    while_speaking: bool = False


class BrainSettings(Spec):
    """Every section, as `Settings` inherits them."""

    llm: LlmSettings = Field(default_factory=LlmSettings)
    voice: VoiceSettings = Field(default_factory=VoiceSettings)
    hearing: HearingSettings = Field(default_factory=HearingSettings)
