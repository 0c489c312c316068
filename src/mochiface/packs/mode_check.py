"""What in a mode will never be heard or seen, and which sounds each mode does play."""

from collections.abc import Iterator

from mochiface.core.model.library import DEFAULT_THEME, Library
from mochiface.core.model.modes import Mode, Reaction
from mochiface.core.notes import ATTENTION
from mochiface.packs.gestures import VECTOR_GESTURES
from mochiface.packs.library import LoadedPacks
from mochiface.packs.names import unknown


def advice_on_mode(packs: LoadedPacks, name: str) -> Iterator[str]:
    """Each begins with the field that it is about."""
    library, mode = packs.library, packs.library.modes[name]
    sets = {sound.partition("/")[0] for sound in library.sounds}
    # A set that is named after its mode, or has others behind it, may wait for its first sound.
    if mode.sounds not in (None, name) and sets.isdisjoint([mode.sounds, *mode.fallback_sounds]):
        yield f"sounds: {unknown('sound set', str(mode.sounds), sets)}"
    else:
        for field, _, sound in _sounds_played(mode, library):
            if sound not in library.sounds:
                yield f"{field}: {unknown('sound', sound, library.sounds)}"
    if mode.chatter and not mode.lines.get("chatter"):
        yield "chatter: It is on, but there are no remarks, so it has nothing to say."
    for scene in mode.idle_scenes:
        if scene not in library.scenes:
            yield f"idle.scenes: {unknown('scene', scene, library.scenes)}"
    gestures = [*packs.gestures, *VECTOR_GESTURES]
    for event, options in mode.reactions.items():
        for index, reaction in enumerate(options):
            field = f"reactions.{event}[{index}]"
            if any(_always_beats(earlier, reaction) for earlier in options[:index]):
                yield f"{field}: This never happens, since one above it always applies first."
            if reaction.gesture and reaction.gesture not in gestures:
                yield f"{field}.gesture: {unknown('gesture', reaction.gesture, gestures)}"


def sound_uses(library: Library) -> dict[str, dict[str, list[str]]]:
    """By sound and then by mode, the occasions: senses, states, speech, attention and ring."""
    uses: dict[str, dict[str, list[str]]] = {}
    for mode in library.modes.values():
        states = library.themes[mode.theme or DEFAULT_THEME].states
        cues = [(state, look.sound) for state, look in states.items() if look.sound]
        cues += [(ATTENTION, ATTENTION), ("ring", "ring")]
        played = [(when, sound) for _, when, sound in _sounds_played(mode, library)]
        played += [(when, mode.full_sound_name(sound, library.sounds)) for when, sound in cues]
        for when, sound in dict.fromkeys(played):
            if sound in library.sounds:
                uses.setdefault(sound, {}).setdefault(mode.name, []).append(when)
    return uses


def _sounds_played(mode: Mode, library: Library) -> Iterator[tuple[str, str, str]]:
    """The field, the occasion and the SET/NAME of each sound in its reactions and speech."""
    for event, options in mode.reactions.items():
        for index, reaction in enumerate(options):
            for sound in reaction.sounds:
                field = f"reactions.{event}[{index}].sound"
                yield field, event, mode.full_sound_name(sound, library.sounds)
    for key, sound in mode.speech.items():
        yield f"speech.{key}", "speech", mode.full_sound_name(sound, library.sounds)


def _always_beats(earlier: Reaction, later: Reaction) -> bool:
    """While the earlier one rests, the later one has its chance."""
    return (
        not earlier.cooldown_ms
        and earlier.ignored_ms <= later.ignored_ms
        and earlier.away_ms <= later.away_ms
        and earlier.docked in (None, later.docked)
    )
