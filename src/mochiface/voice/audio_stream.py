"""The microphone's frames for one question."""

import asyncio
from collections import deque
from collections.abc import Iterable
from typing import Self

from mochiface.core.model.events import Event
from mochiface.voice.recording import FRAME_BYTES, FRAME_MS, Heard

KEPT_MS = 8000


class AudioStream:
    """Frames for one reader, on the asyncio loop. `latest` are the last few seconds of them.

    It ends with its `entry` into listening, unless that is None. `has_name` says that the robot's
    name is in it. `known` is the milliseconds of speech that have been recognised, and their words.
    """

    def __init__(self, frames: Iterable[Heard] = (), has_name: bool = False) -> None:
        self.has_name = has_name
        self.known: tuple[int, str] | None = None
        self.entry: int | None = None
        self.is_open = True
        self.latest: deque[Heard] = deque(maxlen=KEPT_MS // FRAME_MS)
        self._unread: asyncio.Queue[Heard | None] = asyncio.Queue()
        for frame in frames:
            self.add(frame)

    @classmethod
    def of_recording(cls, samples: bytes) -> Self:
        """One that has ended already. Its frames are not marked for speech."""
        starts = range(0, len(samples), FRAME_BYTES)
        stream = cls(Heard(samples[at : at + FRAME_BYTES], 0) for at in starts)
        stream.close()
        return stream

    @property
    def behind_ms(self) -> int:
        """How much has yet to be read."""
        return self._unread.qsize() * FRAME_MS

    def take_unread(self) -> list[Heard]:
        frames = [self._unread.get_nowait() for _ in range(self._unread.qsize())]
        return [frame for frame in frames if frame]

    def add(self, frame: Heard) -> None:
        self.latest.append(frame)
        self._unread.put_nowait(frame)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._unread.put_nowait(None)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Heard:
        if (self.is_open or self.behind_ms) and (frame := await self._unread.get()):
            return frame
        raise StopAsyncIteration


def is_follow_up(wake_word: Event) -> bool:
    """Whether the robot began listening by itself, after something that it said."""
    return bool(wake_word.fields.get("quiet")) and wake_word.entry is not None
