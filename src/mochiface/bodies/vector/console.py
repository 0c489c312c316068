"""The shape of his eyes, through the console variables that development firmware serves."""

import math
from collections.abc import Iterable, Mapping, Sequence

import httpx

from mochiface.bodies.vector.identity import Identity
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.numbers import ONE
from mochiface.core.model.poses import STOCK_STYLE, STYLE_FIELDS

DISPLAY, SPACING = "ProcFace_Display", "ProcFace_NominalEyeSpacing"
_OVERRIDE_EACH_EYE = 3
_PORT = 8889
_SECONDS = 2
_NARROWEST_SCREEN_PX = 160
# His pixels between the eyes, for each of ours that both move outward.
_SPACING_PX = 2 * 184 / 128
_CORNERS = {
    "top_outer": "UpperOuter",
    "top_inner": "UpperInner",
    "bottom_inner": "LowerInner",
    "bottom_outer": "LowerOuter",
}


def variables_for(style: Sequence[int], usual_spacing_px: float) -> dict[str, float]:
    """The console variables that give a style. It is empty if the style changes nothing.

    Only changed ones are given, since a variable that is set no longer follows his animations.
    """
    names = [field[0] for field in STYLE_FIELDS]
    ours = {name: value / ONE for name, value in zip(names, style, strict=True)}
    changed = {name for name, a, b in zip(names, style, STOCK_STYLE, strict=True) if a != b}
    values: dict[str, float] = {}
    if changed & {"scale_x", "scale_y", "spacing"}:
        # Scaling the face leaves each eye's own scale free to blink. It also scales the gap.
        spacing_px = (usual_spacing_px + _SPACING_PX * ours["spacing"]) / ours["scale_x"]
        values["ProcFace_ScaleX"], values["ProcFace_ScaleY"] = ours["scale_x"], ours["scale_y"]
        values[SPACING] = min(round(spacing_px), _NARROWEST_SCREEN_PX)
    for eye, turn in (("Left", -1), ("Right", 1)):
        if "angle" in changed:
            values[f"{eye}_EyeAngle"] = turn * ours["angle"]
        if changed & set(_CORNERS):
            for name, corner in _CORNERS.items():
                values[f"{eye}_{corner}RadiusX"] = values[f"{eye}_{corner}RadiusY"] = ours[name]
        for lid in ("upper", "lower"):
            if f"{lid}_lid" in changed:
                values[f"{eye}_{lid.title()}LidY"] = ours[f"{lid}_lid"]
                values[f"{eye}_{lid.title()}LidBend"] = ours[f"{lid}_curve"]
    return {**values, DISPLAY: _OVERRIDE_EACH_EYE} if values else {}


class Console:
    """Reads and writes his console variables. It is plain HTTP, so his token is never sent."""

    def __init__(self, identity: Identity, address: str | None) -> None:
        self.address = address or f"{identity.host}:{_PORT}"
        self._name = identity.name

    def read(self, names: Iterable[str]) -> dict[str, float]:
        with self._client() as client:
            return {
                name: self._numbers(client, "get", [("key", name)], 1)[0] for name in list(names)
            }

    def write(self, values: Mapping[str, float]) -> None:
        pairs = [
            pair for name in values for pair in (("key", name), ("value", f"{values[name]:.9g}"))
        ]
        with self._client() as client:
            self._numbers(client, "set", pairs, len(values))

    def _client(self) -> httpx.Client:
        # With no certificates to load, a client costs next to nothing.
        return httpx.Client(trust_env=False, verify=False, timeout=_SECONDS)

    def _numbers(
        self, client: httpx.Client, verb: str, pairs: list[tuple[str, str]], count: int
    ) -> list[float]:
        """The values that he answers with. An error comes as words, with status 200 too."""
        query = "&".join(f"{key}={value}" for key, value in pairs)
        try:
            text = client.get(f"http://{self.address}/consolevar{verb}?{query}").text
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            raise MochifaceError(
                f"{self._name} serves no console at {self.address}. Only development firmware does."
            ) from None
        numbers = []
        for answer in filter(None, map(str.strip, text.split("<br>"))):
            try:
                numbers.append(float(answer))
            except ValueError:
                raise MochifaceError(f"{self._name}'s console says {answer[:60]!r}.") from None
        if len(numbers) != count or not all(map(math.isfinite, numbers)):
            raise MochifaceError(f"What answers at {self.address} is not {self._name}'s console.")
        return numbers
