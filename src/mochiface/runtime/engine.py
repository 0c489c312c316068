"""A character and its caption reader, stepped by whoever owns the clock."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mochiface.core.character import Character
from mochiface.core.model.effects import Speak, StopSpeech
from mochiface.core.model.events import Event
from mochiface.core.model.library import DEFAULT_MODE, DEFAULT_THEME
from mochiface.core.sound.reader import Reader
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.runtime.scripts import SEED
from mochiface.runtime.settings import Settings, load_settings
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


def open_home(
    home: Path, mode: str | None, warnings: Warnings
) -> tuple[Settings, LoadedPacks, str]:
    """The user's settings and library, and the mode to start in.

    A mode that is asked for must exist. One that was saved and has gone gives the default.
    """
    settings = load_settings(home)
    packs = load_packs(home, starters=settings.starter_sounds)
    warnings.warn("files", *packs.problems)
    settings = with_names_spelled_out(settings, packs)
    library, theme = packs.library, settings.character["theme"]
    if theme and theme not in library.themes:
        warnings.warn("theme", f"The saved theme {theme!r} has gone. Using {DEFAULT_THEME}.")
    if mode is not None:
        mode = packs.require_mode(mode)
    if mode is None and settings.mode not in library.modes:
        warnings.warn("mode", f"The saved mode {settings.mode!r} has gone. Using {DEFAULT_MODE}.")
        mode = DEFAULT_MODE
    return settings, packs, mode or settings.mode


def with_names_spelled_out(settings: Settings, packs: LoadedPacks) -> Settings:
    """The settings with their mode and theme named as the library has them."""
    theme = settings.character["theme"]
    character = settings.character | {"theme": theme and packs.spelled_out("theme", theme)}
    mode = packs.spelled_out("mode", settings.mode)
    return settings.model_copy(update={"mode": mode, "character": character})


class Engine:
    """`due_ms` is when `step` next has work. `on_post` sees each event with its step's time.

    Clear `reads_captions` if something else will say each `Speak`.
    """

    def __init__(self, packs: LoadedPacks, settings: Settings, mode: str, seed: int) -> None:
        SEED.check("seed", seed)
        self.packs = packs
        self.seed = int(seed)
        self.character = Character(packs.library, mode, self.seed, settings.character)
        self.due_ms = 0
        self.on_post: Callable[[Event, int], None] | None = None
        self.reads_captions = True
        self._reader = Reader()
        self._posted: list[Event] = []

    def post(self, event: Event) -> None:
        if event.name == "face_at" and not self.character.follow_face:
            from mochiface.runtime.sight.following import Following

            self.character.follow_face = Following(self.character, self.seed).follow
        self.character.post(event)
        self.due_ms = 0
        if self.on_post:
            self._posted.append(event)

    def reload(self, packs: LoadedPacks, now_ms: int) -> None:
        self.packs = packs
        self.character.reload(packs.library, now_ms)
        self.due_ms = 0

    def replace_character(self, now_ms: int) -> None:
        """Starts afresh in the default mode. Sessions and entries go on counting."""
        old = self.character
        self.character = Character(
            self.packs.library, DEFAULT_MODE, self.seed, old.context.settings, now_ms
        )
        self.character.controller.status = old.controller.status
        self.character.face.smooth, self.due_ms = old.face.smooth, 0

    def step(self, now_ms: int) -> Sequence["Effect"]:
        reader = self._reader
        if now_ms >= reader.due_ms and (heard := reader.poll(now_ms)):
            self.post(heard)
        while self.on_post and self._posted:
            self.on_post(self._posted.pop(0), now_ms)
        effects = self.character.step(now_ms)
        for effect in effects:
            # Most are neither, and an isinstance() that fails is slow.
            if type(effect) is Speak and self.reads_captions:
                reader.start(effect, now_ms)
            elif type(effect) is StopSpeech:
                reader.stop()
        due_ms = self.character.due_ms
        self.due_ms = due_ms if due_ms < reader.due_ms else reader.due_ms
        return effects
