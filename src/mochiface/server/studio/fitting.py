"""Looks that the running robot is trying on. They reach every body, and no file."""

from dataclasses import replace
from typing import Any

from mochiface.packs.documents import Spec, validated
from mochiface.packs.fields import Color
from mochiface.packs.library import Shelf
from mochiface.packs.modes import EyesSpec, MouthSpec, build_mode
from mochiface.runtime.stage import Stage


class LookSpec(Spec):
    eyes: EyesSpec | None = None
    mouth: MouthSpec | None = None
    eye_color: Color | None = None


class Fitting:
    """`looks` holds each mode's unsaved look, which outlasts a switch to another mode."""

    def __init__(self, stage: Stage) -> None:
        self.looks: dict[str, dict[str, Any]] = {}
        self._stage = stage
        stage.keeper.dress = self._dressed

    @property
    def saved(self) -> Shelf:
        """The shelf as the files have it."""
        return self._stage.keeper.shelf

    def wear(self, mode: str, look: dict[str, Any] | None) -> None:
        """With no look, the mode goes back to its saved one."""
        validated(LookSpec, look or {})
        with self._stage.keeper.lock:
            self.saved.require_mode(mode)
            others = {name: each for name, each in self.looks.items() if name != mode}
            self.looks = others | {mode: look} if look else others
            self._stage.loop.reload(self._dressed(self.saved))
            # A screen gets the look in its frames, but a Vector's own eyes follow the mode.
            self._stage.dress_bodies()

    def _dressed(self, saved: Shelf) -> Shelf:
        library, modes = saved.library, dict(saved.library.modes)
        self.looks = {name: look for name, look in self.looks.items() if name in modes}
        for name, look in self.looks.items():
            spec = validated(LookSpec, look)
            changes = {field: getattr(spec, field) for field in look}
            modes[name] = build_mode(
                name,
                saved.entries["mode"][name].spec.model_copy(update=changes),
                presets=saved.presets,
                themes=library.themes,
                expressions=library.expressions,
                glyphs=library.glyphs,
                sounds=library.sounds,
            )
        return replace(saved, library=replace(library, modes=modes)) if self.looks else saved
