"""Words on their way to the speaker, synthesised a sentence or two ahead of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mochiface.brain.feeds import Feed, Stop, reason_for
from mochiface.brain.feelings import NEUTRAL
from mochiface.brain.markup import plain
from mochiface.brain.sentences import split
from mochiface.brain.thinker import Sentence


@dataclass(frozen=True)
class Spoken:
    """A sentence and its sound. Without `samples` it is left to a talking body, or the caption."""

    sentence: Sentence
    samples: bytes = b""


Utterance = Feed[Spoken]


def caption(sentence: Sentence) -> dict[str, Any]:
    """An event's fields for a sentence. A neutral one leaves the face its own talking look."""
    feeling = None if sentence.feeling == NEUTRAL else sentence.feeling
    return {"text": sentence.text, "feeling": feeling}


def sentences_of(text: str) -> list[Sentence]:
    """What there is to pronounce in a `say` or a line."""
    return [Sentence(words) for raw in split([text], eager=True) if (words := plain(raw))]


def with_sound(
    sentences: Iterable[Sentence],
    synthesise: Callable[[str, Stop], bytes],
    warn: Callable[..., None],
    stop: Stop,
) -> Iterator[Spoken]:
    """A voice that fails is a warning, and is not tried again for these words."""
    works = True
    for sentence in sentences:
        samples = b""
        try:
            if works and (samples := synthesise(sentence.text, stop)):
                warn("voice")
        except Exception as error:
            works = False
            if not stop.is_set():
                warn("voice", f"{reason_for(error)} Carrying on with captions.")
        yield Spoken(sentence, samples)
