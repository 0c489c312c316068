"""`mochiface doctor`."""

from typing import Annotated

import typer

_COLORS = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor(
    body: Annotated[
        list[str] | None,
        typer.Option(help="A body to check, in place of those in the settings. Can be repeated."),
    ] = None,
) -> None:
    """Check the buses, panel, permissions, audio, clock and brain, and say how to fix each."""
    from mochiface.core.model.errors import MochifaceError
    from mochiface.doctor import examine
    from mochiface.packs.home import home_folder

    findings = examine(home_folder(), body or ())
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        verdict = typer.style(f"{finding.verdict:<7}", fg=_COLORS[finding.verdict])
        typer.echo(f"{verdict}  {finding.subject:<{width}}  {finding.text}")
        if finding.fix:
            typer.echo(f"{'':<7}  {'':<{width}}  {finding.fix}")
    if faults := sum(finding.verdict == "fault" for finding in findings):
        raise MochifaceError(f"Found {faults} {'fault' if faults == 1 else 'faults'}.")
