"""Plays the core's clips on whichever body is the speaker, one at a time, off the loop."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from mochiface.bodies.body import Post, Speaker
from mochiface.core.model.effects import Missing, Play, StopClip
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import Take
from mochiface.packs.sounds import load_samples
from mochiface.runtime.notices import Notices, log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class Playback:
    """`speaker` gives the body that is the speaker just now, if any."""

    def __init__(self, speaker: Callable[[], Speaker | None], post: Post, notices: Notices) -> None:
        self._speaker, self._post, self._notices = speaker, post, notices
        self._worker = ThreadPoolExecutor(1, "mochiface playback")
        self._stopped = threading.Event()
        self._unreadable: set[Take] = set()

    def hear(self, effect: "Effect") -> None:
        if isinstance(effect, StopClip):
            self._stopped.set()
        elif isinstance(effect, Missing):
            log.warning("%s", effect)
        elif isinstance(effect, Play) and isinstance(effect.what, Take):
            # The core has finished with the last clip, so a speaker that has not must give way.
            self._stopped.set()
            self._stopped = threading.Event()
            if speaker := self._speaker():
                self._post("sound_started", clip=effect.clip)
                self._worker.submit(self._play, speaker, effect, effect.what, self._stopped)

    def close(self) -> None:
        self._stopped.set()
        self._worker.shutdown(cancel_futures=True)

    def _play(self, speaker: Speaker, clip: Play, take: Take, stopped: threading.Event) -> None:
        try:
            if not stopped.is_set() and (samples := self._load(take)):
                speaker.play(samples, clip.volume, lambda _: not stopped.is_set())
                self._notices.clear("speaker")
        except Exception as error:
            self._notices.warn("speaker", f"{str(error).rstrip('.')}. Carrying on without sound.")
            # The character keeps its pace, as though the clip had been heard.
            stopped.wait(take.duration_ms / 1000)
        if not stopped.is_set():
            self._post("sound_finished", clip=clip.clip)

    def _load(self, take: Take) -> bytes:
        try:
            return load_samples(take)
        except MochifaceError as error:
            if take not in self._unreadable:
                self._unreadable.add(take)
                log.warning("%s It is skipped.", error)
            return b""
