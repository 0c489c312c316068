"""The section [vector] of settings.toml."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from mochiface.bodies.plugin import BodySettings
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.fields import Text


def _host_and_port(value: str) -> str:
    found = re.fullmatch(r"(?:http://)?([\w.\[\]:-]+:(\d{1,5}))/?", value, re.ASCII)
    if not found or int(found[2]) > 65535:
        raise MochifaceError('Give a host and a port, as in "localhost:8889".')
    return found[1]


class VectorSettings(BodySettings):
    """`robot` is a serial number or a name. With no `console`, it is port 8889 on the robot."""

    config: Text = "~/.anki_vector/sdk_config.ini"
    robot: Text | None = None
    console: Annotated[Text, AfterValidator(_host_and_port)] | None = None
    stream_face: bool = False
    model: Literal[1, 2] = 1
