"""What a request means, as far as an embedding model can tell."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import TextEmbedder
from mochiface.skills.declaration import Skill

if TYPE_CHECKING:
    from mochiface.skills.classifier import Vectors

_EMBED_SECONDS = 2
_EXAMPLES_SECONDS = 0.1


@dataclass(frozen=True)
class Meaning:
    """`chances` is for the built-in skills, and "none". `likeness` is for the user's own: the
    cosine to each one's nearest example. Both are empty when there is no model."""

    chances: Mapping[str, float] = field(default_factory=dict)
    likeness: Mapping[str, float] = field(default_factory=dict)


class Meanings:
    """The examples of a user's skills are embedded once, in the background."""

    def __init__(self, embedder: TextEmbedder) -> None:
        self._embedder = embedder
        self._examples: dict[Skill, Vectors] = {}
        self._task: asyncio.Task[None] | None = None

    async def of(self, text: str, skills: Iterable[Skill]) -> Meaning:
        text = to_embed(text)
        try:
            async with asyncio.timeout(_EMBED_SECONDS):
                (vector,) = await self._embedder.embed([text])
        except (MochifaceError, TimeoutError):
            return Meaning()
        own = [each for each in skills if each.examples and not each.is_built_in]
        new = [each for each in own if each not in self._examples]
        if new and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._embed_examples(new))
            await asyncio.wait([self._task], timeout=_EXAMPLES_SECONDS)
        known = [each for each in own if each in self._examples]
        likeness = {each.name: float((self._examples[each] @ vector).max()) for each in known}
        chances = await asyncio.to_thread(_chances, text, vector)
        return Meaning(chances, likeness)

    async def _embed_examples(self, skills: Iterable[Skill]) -> None:
        for skill in skills:
            try:
                texts = [to_embed(each) for each in skill.examples]
                self._examples[skill] = await self._embedder.embed(texts)
            except MochifaceError:
                return


def _chances(text: str, vector: "Vectors") -> dict[str, float]:
    # It brings NumPy, which a robot with no embedding model does without.
    from mochiface.skills.classifier import load_classifier

    return load_classifier().chances(text, vector)


def to_embed(text: str) -> str:
    """Without capitals and closing marks, which typists and recognisers use as they please."""
    return " ".join(re.sub(r"[,.?!]+(?!\S)|[{}]", "", text.lower().replace("’", "'")).split())
