"""Loads the built-in files and the user's into one library.

A user's file replaces the built-in one of the same name. A broken file stops nothing: it is
reported, and the last good version of it, or else the built-in one, stands in.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.library import DEFAULT_THEME, Library
from mochiface.core.model.modes import Preset
from mochiface.core.model.sounds import RING_SET
from mochiface.disk import home_lock
from mochiface.packs.animations import build_expression, build_scene
from mochiface.packs.documents import validated
from mochiface.packs.entries import SPECS, Entry, find_files, read_entry
from mochiface.packs.fields import look_up
from mochiface.packs.gestures import Gesture, build_gesture
from mochiface.packs.glyphs import build_glyph, load_font
from mochiface.packs.home import BUILT_IN
from mochiface.packs.icons import Icons
from mochiface.packs.modes import build_mode
from mochiface.packs.names import unknown
from mochiface.packs.presets import build_preset
from mochiface.packs.references import References
from mochiface.packs.sounds import scan_sounds
from mochiface.packs.starters import starter_takes
from mochiface.packs.themes import build_theme

T = TypeVar("T")


@dataclass(frozen=True)
class LoadedPacks:
    """A library, with the files behind it by kind and name, and what is wrong with the rest.

    `broken` gives the problem of a draft, or else of a file, by its kind and name.
    """

    library: Library
    entries: Mapping[str, Mapping[str, Entry]]
    presets: Mapping[str, Preset]
    emoji: Mapping[str, str]
    problems: Sequence[str]
    broken: Mapping[tuple[str, str], str]
    references: References
    gestures: Mapping[str, Gesture]

    def find(self, kind: str, name: str) -> str | None:
        """The name of the thing that `name` means, as a `NameIndex` finds it."""
        return self.references.indexes[kind].find(name)

    def spelled_out(self, kind: str, saved: str) -> str:
        """The mode or theme that a name in the settings means, or that name if there is none."""
        matches = self.references.indexes[kind].matches(saved)
        return next(iter(matches), saved)

    def problem_of(self, draft: Entry) -> str | None:
        """Why one of the drafts that this was loaded with is not in use."""
        entry = self.entries[draft.kind].get(draft.name)
        is_used = entry is draft or (entry and entry.as_written is draft)
        return None if is_used else self.broken[draft.kind, draft.name]

    def require_mode(self, name: str) -> str:
        """The name of the mode that `name` means, or an error that says why there is none."""
        if found := self.find("mode", name):
            return found
        if problem := self.broken.get(("mode", name)):
            raise MochifaceError(f"The mode {name!r} cannot be used. {problem}")
        raise unknown("mode", name, self.library.modes)

    def expression_called(self, name: str) -> str | None:
        """The expression that a name or an emoji stands for."""
        return self.find("expression", name) or self.emoji.get(_bare_emoji(name))


def load_packs(
    home: Path | None = None,
    *,
    starters: bool = True,
    last: LoadedPacks | None = None,
    drafts: Sequence[Entry] = (),
) -> LoadedPacks:
    """With no `home`, only what is built in. `drafts` are tried ahead of the files.

    It waits for any change that is being made to the home folder, and so never reads half of one.
    """
    with home_lock(home) if home else nullcontext():
        return read_packs(home, starters=starters, last=last, drafts=drafts)


# The manual of 0.1.0 gave programs this name.
load_shelf = load_packs


def read_packs(
    home: Path | None,
    *,
    starters: bool = True,
    last: LoadedPacks | None = None,
    drafts: Sequence[Entry] = (),
) -> LoadedPacks:
    """As `load_packs`, but it only reads. That suits a folder that may be someone else's."""
    sounds, problems = scan_sounds(home or BUILT_IN, starters=starters)
    sounds = dict(sorted({**starter_takes(RING_SET), **sounds}.items()))
    loader = _Loader(home, last, drafts, References(sounds))
    glyphs = loader.load("glyph", lambda e: build_glyph(e.spec))
    gestures = loader.load("gesture", lambda e: build_gesture(e.spec))

    def checked(entry: Entry) -> Any:
        """An animation's spec. Its gesture stays there, since the core moves no head."""
        if entry.spec.gesture:
            look_up("gesture", "gesture", entry.spec.gesture, gestures)
        return entry.spec

    expressions = loader.load("expression", lambda e: build_expression(e.name, checked(e), glyphs))
    cards = loader.load("card", lambda e: build_expression(e.name, e.spec, glyphs))
    scenes = loader.load("scene", lambda e: build_scene(e.name, checked(e), glyphs))
    presets = loader.load("preset", lambda e: build_preset(e.name, e.spec, scenes))
    base = _built_in("theme")[DEFAULT_THEME].spec
    themes = loader.load(
        "theme", lambda e: build_theme(e.name, e.spec, base, e.path.parent, expressions)
    )
    own_scenes = sorted(n for n in scenes if n not in _built_in("scene"))
    modes = loader.load(
        "mode",
        lambda e: build_mode(
            e.name,
            e.spec,
            presets=presets,
            themes=themes,
            expressions=expressions,
            scenes=scenes,
            glyphs=glyphs,
            sounds=sounds,
            own_scenes=own_scenes,
        ),
    )
    for name, group in loader.references.groups.items():
        takes = enumerate((take for sound in group for take in sounds[sound]), 1)
        sounds[name] = tuple(replace(take, sound=name, name=str(n)) for n, take in takes)
    library = Library(
        expressions=expressions,
        scenes=scenes,
        cards=cards,
        glyphs=glyphs,
        icons=Icons(glyphs),
        font=_font(),
        letters=_letter,
        themes=themes,
        modes=modes,
        sounds=sounds,
    )
    own = [e for e in loader.entries["expression"].values() if e.origin == "yours"]
    emoji = {
        _bare_emoji(symbol): entry.name
        for entry in (*_built_in("expression").values(), *own)
        for symbol in entry.spec.emoji
    }
    problems += loader.problems
    return LoadedPacks(
        library,
        loader.entries,
        presets,
        emoji,
        problems,
        loader.broken,
        loader.references,
        gestures,
    )


def _bare_emoji(symbol: str) -> str:
    """Without the variation selectors and skin tones that keyboards add."""
    return "".join(
        c
        for c in symbol.strip()
        if c not in "\ufe0e\ufe0f" and not "\U0001f3fb" <= c <= "\U0001f3ff"
    )


class _Loader:
    def __init__(
        self,
        home: Path | None,
        last: LoadedPacks | None,
        drafts: Sequence[Entry],
        references: References,
    ) -> None:
        self.references = references
        self._home, self._last, self._drafts = home, last, drafts
        self.entries: dict[str, dict[str, Entry]] = {}
        self.problems: list[str] = []
        self.broken: dict[tuple[str, str], str] = {}

    def load(self, kind: str, build: Callable[[Entry], T]) -> dict[str, T]:
        built: dict[str, T] = {}
        entries = self.entries[kind] = {}
        for entry, is_news in self._candidates(kind):
            if entry.name in built:
                continue
            try:
                entry = self._respelled(entry.as_written or entry)
                built[entry.name], entries[entry.name] = build(entry), entry
            except MochifaceError as error:
                if is_news:
                    self._report(kind, entry.name, f"{entry.path}: {error}")
        self.references.learn(kind, entries)
        return dict(sorted(built.items()))

    def _respelled(self, entry: Entry) -> Entry:
        if not self.references.can_differ or entry.origin == "built-in":
            return entry
        written = entry.spec.model_dump(exclude_unset=True)
        content = self.references.respelled(entry.kind, written)
        if content == written:
            return entry
        return replace(entry, spec=validated(SPECS[entry.kind], content), as_written=entry)

    def _report(self, kind: str, name: str, problem: str) -> None:
        self.problems.append(problem)
        self.broken.setdefault((kind, name), problem)

    def _candidates(self, kind: str) -> Iterator[tuple[Entry, bool]]:
        """Each name's versions, best first, and whether a failure of that one is worth telling."""
        yield from ((draft, True) for draft in self._drafts if draft.kind == kind)
        last = self._last.entries[kind] if self._last else {}
        for name, path in self._files(kind).items():
            try:
                yield read_entry(kind, name, path), True
            except MochifaceError as error:
                self._report(kind, name, f"{path}: {error}")
            if name in last:
                yield last[name], False
        yield from ((entry, True) for entry in _built_in(kind).values())

    def _files(self, kind: str) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for name, path in find_files(self._home, kind) if self._home else ():
            if not name:
                self.problems.append(f"{path}: Rename it with some letters or digits.")
            elif files.setdefault(name, path) != path:
                self.problems.append(f"{path}: {files[name]} has the name {name} too. Rename one.")
        return files


@cache
def _built_in(kind: str) -> dict[str, Entry]:
    return {name: read_entry(kind, name, path) for name, path in find_files(BUILT_IN, kind)}


def _letter(letter: str, size_px: int) -> bytes:
    from mochiface.paint.fonts import bit_letter

    return bit_letter(letter, size_px)


_font = cache(load_font)
