"""The built-in sounds, which are synthesised from recipes so that a first run is not mute."""

import json
import zlib
from functools import cache, lru_cache

from mochiface.audio.recipes import Recipe, length_ms, read_recipes
from mochiface.core.model.sounds import Take
from mochiface.packs.home import BUILT_IN
from mochiface.packs.names import unknown


def starter_takes(only_set: str | None = None) -> dict[str, tuple[Take, ...]]:
    """The takes of each starter, by "SET/NAME". Nothing is synthesised to list them."""
    return {
        sound: tuple(
            Take(sound=sound, name=name, duration_ms=length_ms(recipe))
            for name, recipe in takes.items()
        )
        for sound, takes in _recipes().items()
        if only_set in (None, sound.partition("/")[0])
    }


@lru_cache(maxsize=128)
def starter_samples(sound: str, take: str) -> bytes:
    """The 16-bit samples of a starter's take, the same every time."""
    from mochiface.audio.synth import synthesise

    recipe = _recipes().get(sound, {}).get(take)
    if recipe is None:
        known = (f"{name}/{each}" for name, takes in _recipes().items() for each in takes)
        raise unknown("starter", f"{sound}/{take}", known)
    return synthesise(recipe, seed=zlib.crc32(f"{sound}/{take}".encode()))


@cache
def _recipes() -> dict[str, dict[str, Recipe]]:
    return {
        f"{path.stem}/{name}": {str(number): take for number, take in enumerate(takes, 1)}
        for path in (BUILT_IN / "starters").glob("*.json")
        for name, takes in read_recipes(json.loads(path.read_bytes())).items()
    }
