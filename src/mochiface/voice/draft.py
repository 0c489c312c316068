"""An answer under way, perhaps to a question that the speaker has not finished."""

import asyncio
from collections.abc import Callable

from mochiface.skills.declaration import Result
from mochiface.voice.reply import Reply, Sentence
from mochiface.voice.turn import Afterwards


class Draft:
    """Until `confirm`, nothing is done and nothing leaves the machine.

    `skill` names the one that answers, and `results` are those of it or of the model's tools. It
    `has_more` if a second request follows that skill's. Add each sentence to `heard` as it is said:
    only those are remembered, on `close`. If it `is_typed`, whoever asked gets the words in
    writing, before they are said.
    """

    reply: Reply

    def __init__(self, question: str, on_close: Callable[["Draft"], None]) -> None:
        self.question = question
        self.is_typed = False
        self.heard: list[Sentence] = []
        self.skill: str | None = None
        self.has_more = False
        self.results: list[Result] = []
        self._on_close = on_close
        self._is_final = asyncio.Event()
        self._is_wanted: Callable[[], bool] = lambda: True

    @property
    def afterwards(self) -> Afterwards:
        return next((each.afterwards for each in reversed(self.results) if each.afterwards), None)

    def confirm(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        """The question is final. `is_wanted` is asked again just before each thing is done."""
        self._is_wanted = is_wanted
        self._is_final.set()

    async def confirmed(self) -> None:
        await self._is_final.wait()
        if not self._is_wanted():
            raise asyncio.CancelledError

    def close(self) -> None:
        self.reply.close()
        self._on_close(self)
