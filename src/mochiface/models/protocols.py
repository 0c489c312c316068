"""What a model is. Sound is 16 kHz mono 16-bit bytes.

Cancelling a call abandons it. Each call has a time limit of its own, and fails with a
`MochifaceError` whose first sentence is fit to say aloud.
"""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# One message of a chat, as OpenAI's API writes it.
Message = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    """Something that a language model may call. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is JSON text as the model wrote it, so it may be broken.

    `extra` is what its server wants back with the call, as Gemini does its signature.
    """

    id: str
    name: str
    arguments: str
    extra: object = None


class Token(str):
    """A piece of a reply, with the `probability` that the model gave it."""

    probability: float


class OutOfTokensError(Exception):
    """The reply reached the model's limit, so its last sentence may be unfinished."""


class ToolsRefusedError(Exception):
    """Ask again. The model garbled a call or, if `takes_tools` is now false, can make none."""


class SpeechToText(Protocol):
    async def transcribe(self, samples: bytes, language: str) -> str: ...


class TextToSpeech(Protocol):
    async def synthesise(self, text: str) -> bytes:
        """There are no samples for a text with nothing to pronounce."""


class LanguageModel(Protocol):
    """One that `is_local` runs on this machine, so it costs nothing and tells nobody.

    One that `is_embedded` is ours, and too small to follow instructions.
    """

    is_local: bool
    is_embedded: bool
    takes_tools: bool

    def reply(
        self, messages: Sequence[Message], tools: Sequence[Tool] = (), **options: object
    ) -> AsyncGenerator[str | ToolCall, None]:
        """The text in pieces as it comes, and then each whole tool call."""


class TextEmbedder(Protocol):
    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One row of unit length for each text. Texts of like meaning get like rows."""
