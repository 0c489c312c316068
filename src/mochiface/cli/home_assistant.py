"""`mochiface home-assistant`."""

from enum import StrEnum
from typing import Annotated, Any

import typer


class Answerer(StrEnum):
    ROBOT = "robot"
    HOME_ASSISTANT = "home-assistant"


def home_assistant(
    answers: Annotated[Answerer | None, typer.Option(help="Who answers what is asked.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Another than 6053.")] = None,
    renew: Annotated[bool, typer.Option("--renew", help="Shut out the old key.")] = False,
    off: Annotated[bool, typer.Option("--off", help="Turn the link off.")] = False,
) -> None:
    """Turn on the link to Home Assistant, and print the port and the key that it asks for."""
    from mochiface.bridges.home_assistant.identity import ensure_identity
    from mochiface.packs.home import home_folder
    from mochiface.runtime.settings import save_settings

    home, changes = home_folder(), dict[str, Any](enabled=not off)
    if answers:
        changes["answers"] = answers.name.lower()
    if port:
        changes["port"] = port
    key = ensure_identity(home, renew).key if renew or not off else ""
    saved = save_settings(home, {f"home_assistant.{name}": changes[name] for name in changes})
    if off:
        return print("The link to Home Assistant is off.")
    print(f"The link is on, at port {saved.home_assistant.port}. Its encryption key is:\n{key}\n")
    print("For Home Assistant to reach the robot, start it with: mochiface run --host 0.0.0.0")
    print("Then add it there, under Settings, Devices & services, as an ESPHome device.")
    if not saved.home_assistant.is_answering:
        print("The robot's own brain answers. To change that, add: --answers home-assistant")
    elif not saved.hearing.listen:
        print("Home Assistant answers, once you turn listening on in the robot's page.")
    return None
