"""Looks that are being edited and are not saved yet. They reach every body, and no file."""

from dataclasses import replace
from typing import Any

from mochiface.packs.documents import Spec, validated
from mochiface.packs.entries import Entry
from mochiface.packs.eyes import EyesSpec
from mochiface.packs.fields import Color
from mochiface.packs.library import LoadedPacks
from mochiface.packs.modes import MouthSpec, build_mode
from mochiface.runtime.runtime import Runtime


class LookSpec(Spec):
    eyes: EyesSpec | None = None
    mouth: MouthSpec | None = None
    eye_color: Color | None = None


def _wearing(mode: Entry, look: dict[str, Any]) -> Entry:
    spec = validated(LookSpec, look)
    changes = {field: getattr(spec, field) for field in look}
    return replace(mode, spec=mode.spec.model_copy(update=changes), as_written=None)


class UnsavedLooks:
    """`looks` holds each mode's unsaved look, which outlasts a switch to another mode."""

    def __init__(self, runtime: Runtime) -> None:
        self.looks: dict[str, dict[str, Any]] = {}
        self._runtime = runtime
        runtime.watcher.add_unsaved = self._with_looks

    @property
    def saved(self) -> LoadedPacks:
        """The packs as the files have them."""
        return self._runtime.watcher.packs

    def drafts(self) -> list[Entry]:
        """The modes that have an unsaved look, as though it were in their files."""
        modes = self.saved.entries["mode"]
        return [_wearing(modes[name], look) for name, look in self.looks.items() if name in modes]

    def set_look(self, mode: str, look: dict[str, Any] | None) -> None:
        """Shows `look` in place of a mode's saved one. None goes back to the saved one."""
        validated(LookSpec, look or {})
        with self._runtime.watcher.lock:
            self.saved.require_mode(mode)
            others = {name: each for name, each in self.looks.items() if name != mode}
            self.looks = others | {mode: look} if look else others
            self._runtime.loop.reload(self._with_looks(self.saved))
            # A screen gets the look in its frames, but a Vector's own eyes follow the mode.
            self._runtime.bodies.send_mode()

    def _with_looks(self, saved: LoadedPacks) -> LoadedPacks:
        library, modes = saved.library, dict(saved.library.modes)
        self.looks = {name: look for name, look in self.looks.items() if name in modes}
        for name, look in self.looks.items():
            modes[name] = build_mode(
                name,
                _wearing(saved.entries["mode"][name], look).spec,
                presets=saved.presets,
                themes=library.themes,
                expressions=library.expressions,
                scenes=library.scenes,
                glyphs=library.glyphs,
                sounds=library.sounds,
                own_scenes=modes[name].first_scenes,
            )
        return replace(saved, library=replace(library, modes=modes)) if self.looks else saved
