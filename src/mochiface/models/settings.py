"""The sections of settings.toml that the brain follows."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Name, Text
from mochiface.packs.languages import ENGLISH, language_code

NONE = "none"  # In place of a model's name: do without.
# In place of a wake word: the robot's name alone, or that as well as the usual wake word.
NAME, AUTO = "name", "auto"
MOST_TOOL_SERVERS = 16


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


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


def _url(example: str, *schemes: str) -> AfterValidator:
    return AfterValidator(lambda url: _address(url, ("http", "https", *schemes), example))


def _key(key: SecretStr) -> SecretStr:
    value = key.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise MochifaceError("A key is one line of plain letters and signs. Copy it again.")
    return SecretStr(value)


class ModelSettings(Spec):
    model: Text = ""


class ServerSettings(ModelSettings):
    """With a `url`, `model` is the server's name for it. Without, it runs on this machine.

    A `tcp://` address is a Wyoming server, and any other is OpenAI-compatible.
    """

    url: Text = ""
    key: Annotated[SecretStr, AfterValidator(_key)] = SecretStr("")
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = 25

    @property
    def is_local(self) -> bool:
        """Whether the model runs on this machine, where it costs nothing and tells nobody."""
        return not self.url or is_loopback(self.url)

    @property
    def may_charge(self) -> bool:
        """Whether each request may cost money. A Wyoming server is the user's own."""
        return not (self.is_local or self.url.startswith("tcp:"))


class LlmSettings(ServerSettings):
    url: Annotated[Text, _url("http://localhost:11434/v1")] = ""
    lines: bool | None = None

    @property
    def writes_lines(self) -> bool:
        """Unless `lines` says so, a server is sent only what the user has asked."""
        return not self.url if self.lines is None else self.lines


class VoiceSettings(ServerSettings):
    """`model` beats the mode's voice. `name` picks one of an OpenAI-compatible server's voices.

    Without `styled`, a mode leaves the voice's pace and pitch alone, and adds no effect.
    """

    url: Annotated[Text, _url("tcp://192.168.1.20:10200", "tcp")] = ""
    name: Text = ""
    styled: bool = True


class HearingSettings(ServerSettings):
    """`device` is part of a microphone's name."""

    url: Annotated[Text, _url("tcp://192.168.1.20:10300", "tcp")] = ""
    listen: bool = False
    wake_word: Text = AUTO
    device: Text = ""
    pause_seconds: Annotated[float, Field(ge=0.2, le=5)] = 0.7
    follow_up_seconds: Annotated[float, Field(ge=0, le=60)] = 5
    while_speaking: bool = False

    @property
    def wakes_to_name(self) -> bool:
        return self.wake_word in (AUTO, NAME)

    @property
    def wake_model(self) -> str:
        """The microWakeWord model to listen with, or "none"."""
        return {AUTO: "hey_jarvis", NAME: NONE}.get(self.wake_word, self.wake_word)


def _as_text(value: object) -> object:
    """A port or a flag is often written with no quotes."""
    return str(value).lower() if isinstance(value, int | float) else value


class McpSettings(Spec):
    """A server of tools: one at a `url`, or a program to start. A `trusted` one needs no yes."""

    url: Annotated[Text, _url("http://192.168.1.20:8123/api/mcp")] = ""
    key: Annotated[SecretStr, AfterValidator(_key)] = SecretStr("")
    command: Text = ""
    args: list[Annotated[Text, BeforeValidator(_as_text)]] = Field(default_factory=list, repr=False)
    env: dict[str, Annotated[SecretStr, BeforeValidator(_as_text)]] = Field(default_factory=dict)
    trusted: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise MochifaceError("Give either a url or a command.")
        if self.url and (self.args or self.env):
            raise MochifaceError("args and env go with a command. With a url, give a key.")
        if self.command and self.key.get_secret_value():
            raise MochifaceError("A key goes with a url. Give a command its key in env.")
        return self


def _as_name(value: object) -> object:
    """So that "Home Assistant" is "home_assistant"."""
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


class HomeAssistantSettings(Spec):
    """`answers` says who gets the questions that the microphone hears."""

    enabled: bool = False
    port: Annotated[int, Field(ge=0, le=65535)] = 6053
    answers: Annotated[Literal["robot", "home_assistant"], BeforeValidator(_as_name)] = "robot"
    may_open_microphone: bool = False
    announces_in_quiet_hours: bool = False

    @property
    def is_answering(self) -> bool:
        return self.enabled and self.answers == "home_assistant"


class BrainSettings(Spec):
    """Every section, as `Settings` inherits them."""

    language: Annotated[Text, AfterValidator(language_code)] = ENGLISH
    llm: LlmSettings = Field(default_factory=LlmSettings)
    voice: VoiceSettings = Field(default_factory=VoiceSettings)
    hearing: HearingSettings = Field(default_factory=HearingSettings)
    understanding: ModelSettings = Field(default_factory=ModelSettings)
    mcp: dict[Name, McpSettings] = Field(default_factory=dict, max_length=MOST_TOOL_SERVERS)
    home_assistant: HomeAssistantSettings = Field(default_factory=HomeAssistantSettings)

    @property
    def is_english(self) -> bool:
        return self.language == ENGLISH
