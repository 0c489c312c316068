"""His eye colour, as the lasting setting that his app changes.

SetEyeColor holds only under behaviour control. The SDK's UpdateSettings numbers its fields wrongly
for firmware 1.8 and later, and would change other settings. So this goes as JSON.
"""

import colorsys
import re
from typing import Annotated

import httpx
from pydantic import BaseModel, Field, ValidationError

from mochiface.bodies.vector.handshake import refused_token, tls_context
from mochiface.bodies.vector.link import Link
from mochiface.core.model.errors import MochifaceError

_SECONDS = 3
_FIRST_FIRMWARE = (1, 8)
_Fraction = Annotated[float, Field(ge=0, le=1)]


class Color(BaseModel, frozen=True):
    """His custom eye colour. While it is not `enabled`, he shows one of his seven presets."""

    enabled: bool = False
    hue: _Fraction = 0
    saturation: _Fraction = 0

    def matches(self, other: "Color") -> bool:
        """Whether two colours are the same, allowing for his single-precision numbers."""
        apart = max(abs(self.hue - other.hue), abs(self.saturation - other.saturation))
        return self.enabled == other.enabled and apart < 0.002


class _Settings(BaseModel):
    # Every firmware has the preset. Settings without it are not his whole settings.
    eye_color: int | str
    custom_eye_color: Color = Color()


def color_of(rgb: int) -> Color:
    """The hue and saturation of a colour. He has no setting for brightness."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*(part / 255 for part in rgb.to_bytes(3)))
    return Color(enabled=True, hue=round(hue, 4), saturation=round(saturation, 4))


def read_color(link: Link) -> Color | None:
    """His colour now, or None if he does not say. Raises if his firmware has no such setting."""
    try:
        reply = link.run(link.call("PullJdocs", _SECONDS, jdoc_types=["ROBOT_SETTINGS"]))
        text = "".join(named.doc.json_doc for named in reply.named_jdocs)
        settings = _Settings.model_validate_json(text)
    except (MochifaceError, ValidationError):
        return None
    # Community firmware has numbers of its own, so one that reports the setting is believed.
    if "custom_eye_color" not in settings.model_fields_set and _is_old(link.version):
        raise MochifaceError(f"It needs firmware 1.8 or later, and he has {link.version}.")
    return settings.custom_eye_color


def _is_old(version: str) -> bool:
    numbers = re.match(r"v?(\d+)\.(\d+)", version)
    return bool(numbers and (int(numbers[1]), int(numbers[2])) < _FIRST_FIRMWARE)


def write_color(link: Link, color: Color) -> None:
    identity = link.identity
    try:
        reply = httpx.post(
            f"https://{identity.address}/v1/update_settings",
            json={"update_settings": True, "settings": {"custom_eye_color": color.model_dump()}},
            headers={"Authorization": f"Bearer {identity.token}"},
            verify=tls_context(identity),
            trust_env=False,
            timeout=_SECONDS,
        )
    except httpx.HTTPError as error:
        raise link.explain(error) from None
    if reply.status_code in (401, 403):
        raise refused_token(identity)
    if not reply.is_success:
        raise MochifaceError(
            f"{identity.name} refused the eye colour (status {reply.status_code}). "
            "It needs firmware 1.8 or later."
        )
