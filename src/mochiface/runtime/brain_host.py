"""The runtime as the brain sees it."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from mochiface.brain.host import Situation
from mochiface.core.model.effects import Outcome

if TYPE_CHECKING:
    from mochiface.runtime.runtime import Runtime

_SKIES = ("sun", "cloud", "fog", "drizzle", "rain", "snow", "thunder")


class BrainHost:
    """See `brain.host.Host`. `watchers` are called, on any thread, when its status changes."""

    def __init__(self, runtime: "Runtime") -> None:
        self.watchers: list[Callable[[], None]] = []
        self._runtime = runtime

    def post(self, event: str, /, **fields: Any) -> None:
        self._runtime.post(event, **fields)

    def send(self, event: str, /, **fields: Any) -> Outcome:
        return self._runtime.loop.send(self._runtime.event(event, fields)).result()

    def situation(self) -> Situation:
        character, packs = self._runtime.character, self._runtime.packs
        context, world, now_ms = character.context, character.world, self._runtime.loop.now_ms()
        library = context.library
        values, _ = world.readings(now_ms)
        has_time = world.time_of_day_ms(now_ms) is not None
        today = datetime.now()

        return Situation(
            state=character.controller.status.state,
            mode=context.mode,
            modes=list(library.modes),
            settings=dict(context.settings),
            expression=packs.expression_called,
            stocked=list(character.chatter.fresh),
            time=f"{values['time']} {values['half']}".strip() if has_time else None,
            date=f"{today:%A, %B} {today.day}, {today.year}" if has_time else None,
            temperature=str(values["temperature"]) if now_ms < world.weather_until_ms else None,
            sky=next((sky for sky in _SKIES if library.glyphs[sky] is values["sky"]), None),
        )

    def warn(self, subject: str, *texts: str) -> None:
        self._runtime.warnings.warn(subject, *texts)

    def is_sounding(self) -> bool:
        return self._runtime.playback.is_sounding()

    def wants_samples(self) -> bool:
        runtime = self._runtime
        muted = runtime.character.context.settings["mute"]
        return not (muted or runtime.talker() or runtime.speaker() is None)

    def show_status(self) -> None:
        for watcher in self.watchers:
            watcher()
