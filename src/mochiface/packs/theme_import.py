"""Installs a folder or zip of images as a theme."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import changing, draft_folder
from mochiface.paint.cels import MAX_FRAMES
from mochiface.paint.films import Reel, read_film
from mochiface.paint.flipbooks import write_flipbook

from . import trash
from .archives import opened_pack
from .documents import as_json
from .editing import ConflictError, file_of, whole_of
from .home import BUILT_IN, home_folder
from .names import checked_name, name_from_file
from .theme_casting import NEUTRAL, Casting, cast, fallbacks
from .theme_clips import Clip, find_clips, named_delay_ms

# The state that shows each of these expressions under the default theme.
_STATES = {NEUTRAL: "idle"} | {
    name: name for name in ("listening", "thinking", "talking", "happy", "sad", "error")
}
_SPARE_FOLDER, _MOST_SPARES = "spare", 100


@dataclass(frozen=True, kw_only=True)
class Role:
    """What one expression shows: `source` in the pack, installed as `image`.

    `falls_back_to` is None if the pack has a file for it, and otherwise names the expression whose
    image it borrows. Neutral "falls back to" itself when a file with no known name stands in.
    """

    expression: str
    state: str | None
    source: str
    image: str
    frames: int
    falls_back_to: str | None


@dataclass(frozen=True, kw_only=True)
class ImportReport:
    """A role for every expression, states first, and the reason why each unused file is.

    `dataclasses.asdict` gives plain JSON values.
    """

    name: str
    folder: str
    roles: list[Role]
    unused: dict[str, str]


def import_theme(
    source: Path,
    name: str,
    *,
    home: Path | None = None,
    replace: bool = False,
    frames_per_second: float = 12,
) -> ImportReport:
    """Writes `themes/NAME` in the home folder, whole or not at all.

    `frames_per_second` times numbered frames. Raises MochifaceError for a pack that cannot be
    used, and ConflictError for a name that is taken, unless `replace` moves the old to the trash.
    """
    home, name = home or home_folder(), checked_name(name, "theme")
    target = home / "themes" / name
    if not 1 <= frames_per_second <= 60:
        raise MochifaceError(f"The frame rate must be from 1 to 60, not {frames_per_second:g}.")
    _replaced_by(home, name, replace)  # Before the slow part, and again after it.
    try:
        with opened_pack(source) as pack, draft_folder(home) as work:
            clips = find_clips(pack)
            if not clips:
                raise MochifaceError(f"There are no GIF, PNG or WebP images in {source}.")
            casting = cast(clips)
            draft = work / name
            delay_ms = round(1000 / frames_per_second)
            images = _write_images(pack, casting, draft, delay_ms)
            _write_spares(pack, [clip for clip in clips if clip not in images], draft, delay_ms)
            roles = _roles(casting, images)
            _write_manifest(draft, name, source, roles)
            with changing(home) as change:
                if old := _replaced_by(home, name, replace):
                    trash.add_item(change, home, "theme", name, old)
                change.add(draft, target)
    except OSError as error:
        raise MochifaceError(
            f"Cannot install the theme in {target}: {error.strerror or error}."
        ) from error
    unused = {clip.label: _why_unused(clip, casting) for clip in clips if clip not in images}
    return ImportReport(name=name, folder=str(target), roles=roles, unused=unused)


def _replaced_by(home: Path, name: str, replace: bool) -> list[Path]:
    """The user's files that a theme of this name would replace. Raises unless they may be."""
    own = file_of(home, "theme", name)
    places = {home / "themes" / name, *([whole_of(own, "theme")] if own else [])}
    old = sorted(place for place in places if os.path.lexists(place))
    if not replace and (old or file_of(BUILT_IN, "theme", name)):
        raise ConflictError(f"There is already a theme called {name}.", [f"theme {name}"])
    return old


def _write_images(
    pack: Path, casting: Casting, draft: Path, delay_ms: int
) -> dict[Clip, tuple[str, int]]:
    """Returns the file name and the number of frames that each clip in use has in `draft`."""
    stems = {casting.neutral: NEUTRAL} | {clip: name for name, clip in casting.named.items()}
    # Every limit is checked before anything is decoded, so that a refusal is quick.
    reels = {clip: _open(pack, clip) for clip in stems}
    draft.mkdir()
    return {
        clip: _write_clip(pack, clip, reels[clip], draft / stem, delay_ms)
        for clip, stem in stems.items()
    }


def _write_spares(pack: Path, clips: list[Clip], draft: Path, delay_ms: int) -> None:
    """Keeps the clips that have no expression yet, for the user to assign. Skips a damaged one."""
    taken: set[str] = set()
    for clip in clips[:_MOST_SPARES]:
        stem = name_from_file(clip.files[0].stem)[:40] or "picture"
        while stem in taken:
            stem += f"_{len(taken) + 1}"
        taken.add(stem)
        (draft / _SPARE_FOLDER).mkdir(exist_ok=True)
        with suppress(MochifaceError):
            _write_clip(pack, clip, _open(pack, clip), draft / _SPARE_FOLDER / stem, delay_ms)


def _write_clip(
    pack: Path, clip: Clip, reels: list[Reel], stem: Path, delay_ms: int
) -> tuple[str, int]:
    """Returns the name of the file and its number of frames. `stem` is its path with no ending."""
    path = stem.with_suffix(".png" if clip.files[1:] else clip.files[0].suffix.lower())
    try:
        if clip.files[1:]:
            write_flipbook(path, reels, [named_delay_ms(file) or delay_ms for file in clip.files])
        else:
            (reel,) = reels
            for index in range(len(reel.cels)):
                reel.picture(index)  # Damage shows only in decoding.
            reel.rewind()
            shutil.copyfile(pack / clip.files[0], path)
    except MochifaceError:
        path.unlink(missing_ok=True)
        raise
    return path.name, len(read_film(path).ends_ms)


def _open(pack: Path, clip: Clip) -> list[Reel]:
    if len(clip.files) > MAX_FRAMES:
        raise MochifaceError(
            f"Cannot use {clip.label}: it has more than {MAX_FRAMES:,} frames. Shorten it."
        )
    return [Reel(pack / file, label=Clip((file,)).label) for file in clip.files]


def _roles(casting: Casting, images: dict[Clip, tuple[str, int]]) -> list[Role]:
    roles = []
    for expression in dict.fromkeys([*_STATES, *fallbacks()]):
        if expression == NEUTRAL:
            clip = casting.neutral
            lender = casting.recognised.get(clip, NEUTRAL)
        else:
            near = (expression, *fallbacks()[expression])
            lender = next((name for name in near if name in casting.named), NEUTRAL)
            clip = casting.named.get(lender, casting.neutral)
        roles.append(
            Role(
                expression=expression,
                state=_STATES.get(expression),
                source=clip.label,
                image=images[clip][0],
                frames=images[clip][1],
                falls_back_to=None if expression in casting.named else lender,
            )
        )
    return roles


def _write_manifest(draft: Path, name: str, source: Path, roles: list[Role]) -> None:
    # An expression with nothing near it is left out, so that its state's image can show.
    images = {
        role.expression: role.image
        for role in roles
        if role.falls_back_to != NEUTRAL or role.expression == NEUTRAL
    }
    origin = source.resolve().name.encode(errors="replace").decode()[:80]
    manifest = {"name": name, "description": f"Imported from {origin}", "images": images}
    (draft / "theme.json").write_bytes(as_json(manifest))


def _why_unused(clip: Clip, casting: Casting) -> str:
    if expression := casting.recognised.get(clip):
        return f"{casting.named[expression].label} serves {expression}"
    return "its name is not that of an expression"
