"""`mochiface sound`: builds sound sets, and plays them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Build and hear sound sets.", no_args_is_help=True)

Source = Annotated[Path, typer.Argument(metavar="FILE", help="Any audio or video file.")]
Sound = Annotated[str, typer.Argument(metavar="SET/NAME", help="The sound, such as cat/purr.")]


@app.command("import")
def import_file(file: Source, sound: Sound) -> None:
    """Add a file as one clip: converted, trimmed of silence and evened in level."""
    from mochiface.packs.home import home_folder
    from mochiface.packs.recordings import save_import

    home = home_folder()
    path = save_import(home, file, sound)
    what = sound if path.parent.parent == home / "sounds" else f"another take of {sound}"
    typer.echo(f"Saved {what} as {path}")


@app.command()
def split(
    file: Source,
    sound: Sound,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the cuts, and save nothing.")
    ] = False,
    pause_ms: Annotated[
        int | None,
        typer.Option(
            min=20, max=60_000, help="The shortest pause that ends a sound.", show_default="300"
        ),
    ] = None,
) -> None:
    """Cut a long recording into one take for each sound in it."""
    from mochiface.audio.clips import clock, find_cuts
    from mochiface.audio.cuts import PAUSE_MS
    from mochiface.packs.home import home_folder
    from mochiface.packs.recordings import save_cuts, sound_parts

    sound_parts(sound)  # before minutes of listening, not after
    with _progress_bar("Finding sounds") as progress:
        survey = find_cuts(file, pause_ms=pause_ms or PAUSE_MS, progress=progress)
    typer.echo(
        f"Found {_counted(len(survey.cuts), 'sound')} in {clock(survey.duration_ms)}, "
        f"over a noise floor of {survey.noise_floor_db:.0f} dB."
    )
    if dry_run:
        for number, cut in enumerate(survey.cuts, 1):
            typer.echo(
                f"{number:4}  {clock(cut.start_ms):>8} to {clock(cut.end_ms):>8}"
                f"  {cut.duration_ms / 1000:6.2f} s  {cut.peak_db:4.0f} dB"
            )
        typer.echo("Nothing was saved. Leave out --dry-run to keep them.")
        return
    with _progress_bar("Saving takes") as progress:
        paths = save_cuts(home_folder(), file, sound, survey.cuts, progress)
    typer.echo(f"Saved {_counted(len(paths), 'take')} of {sound} in {paths[0].parent}")


@app.command()
def play(
    sound: Annotated[
        str, typer.Argument(metavar="SET/NAME[/TAKE]", help="A sound, or one take of it.")
    ],
) -> None:
    """Play a sound on this computer's speaker. Without a take, one is picked at random."""
    import random
    import unicodedata
    from contextlib import closing

    from mochiface.bodies.speaker import SystemSpeaker
    from mochiface.core.model.errors import MochifaceError
    from mochiface.packs.home import home_folder
    from mochiface.packs.names import NameIndex, unknown
    from mochiface.packs.sounds import load_samples, scan_sounds
    from mochiface.runtime.settings import load_settings

    home = home_folder()
    settings = load_settings(home)
    sounds, problems = scan_sounds(home, starters=settings.starter_sounds)
    for problem in problems:
        typer.echo(f"Skipped: {problem}", err=True)
    sound = unicodedata.normalize("NFC", sound)
    name = "/".join(sound.split("/")[:2])
    if found := NameIndex(sounds).find(name):
        sound, name = found + sound[len(name) :], found
    if name not in sounds:
        raise unknown("sound", name, sounds)
    takes = {f"{name}/{take.name}": take for take in sounds[name]}
    chosen = random.choice(list(takes)) if sound == name else sound
    if chosen not in takes:
        raise unknown("take", chosen, takes)
    if settings.mute or not settings.volume:
        fix = "mute = false" if settings.mute else "a volume above 0"
        raise MochifaceError(f"The robot is muted. Set {fix} in {home / 'settings.toml'}.")
    if settings.speaker.device == "none":
        raise MochifaceError(
            f'The speaker is turned off. Remove device = "none" from {home / "settings.toml"}.'
        )
    take = takes[chosen]
    with closing(SystemSpeaker(settings.speaker.device)) as speaker:
        speaker.play(load_samples(take), settings.volume, lambda heard_ms: True)
    typer.echo(f"Played {chosen} ({take.duration_ms / 1000:.2f} s, {take.path or 'starter'})")


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. The bar is drawn only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
