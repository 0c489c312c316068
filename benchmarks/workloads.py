"""What the character is put through, as plain timed events: `(at_ms, event, fields)`.

Nothing is imported, so MicroPython can run the same workloads.
"""

SEED = 1
SECONDS = 120
_SCENES = (
    "look_around",
    "bounce",
    "peek",
    "dance",
    "jelly",
    "merge",
    "fly",
    "melt",
    "peekaboo",
    "seesaw",
    "sneeze",
    "yawn",
)
_FEELINGS = ("happy", "curious", "sad", "laughing", "surprised", "loving", "confused", "neutral")


def idle():
    """Awake and left alone: it blinks, glances and breathes. Ambient scenes are held off."""
    return [(0, "settings", {"ambient_seconds": 3600})]


def conversation():
    """Turns of 15 s: 3 s listening, 2 s thinking, 8 s talking with a feeling, and 2 s at rest."""
    events = []
    for turn in range(SECONDS // 15):
        events += _turn(turn * 15_000, _FEELINGS[turn % len(_FEELINGS)])
    return events


def scenes():
    """Every built-in ambient scene in turn, with no rest between them."""
    seconds = SECONDS // len(_SCENES)
    return [
        (index * seconds * 1000, "scene", {"name": name, "seconds": seconds})
        for index, name in enumerate(_SCENES)
    ]


def hour():
    """An hour of company and neglect: talk, handling, a fault, modes, ambient slots and sleep."""
    events = [
        (0, "clock", {"time": "12:00"}),
        (0, "weather", {"temperature_c": 14, "code": 61}),
        (0, "mode", {"name": "mochi"}),
    ]
    for turn, feeling in enumerate(_FEELINGS):
        events += _turn(1000 + turn * 20_000, feeling)
    senses = ("face_seen", "touched", "stroked", "picked_up", "shaken", "put_down", "face_lost")
    events += [(180_000 + index * 5000, name, {}) for index, name in enumerate(senses)]
    events += [
        (220_000, "fault", {"name": "microphone"}),
        (225_000, "recovered", {"name": "microphone"}),
        (230_000, "mode", {"name": "cat"}),
        (235_000, "stroked", {}),
        (240_000, "say", {"text": "It is time for a nap."}),
        (600_000, "sleep", {}),
    ]
    return events


def _turn(at_ms, feeling):
    """Levels arrive with every frame, from the microphone and then from the voice."""
    events = [(at_ms, "wake_word", {})]
    events += _levels(at_ms + 100, at_ms + 3000)
    events.append((at_ms + 3000, "speech_end", {}))
    events.append((at_ms + 5000, "reply_ready", {"feeling": feeling}))
    events += _levels(at_ms + 5100, at_ms + 13_000, is_voice=True)
    events.append((at_ms + 13_000, "audio_finished", {}))
    return events


def _levels(start_ms, end_ms, is_voice=False):
    """Syllables of 230 ms, each with a loudness of its own. The voice gives their shapes too."""
    events = []
    for frame in range((end_ms - start_ms) * 30 // 1000):
        at_ms = start_ms + frame * 1000 // 30
        syllable, into_ms = divmod(at_ms, 230)
        percent = (40 + syllable * 37 % 61) * min(into_ms, 230 - into_ms) // 115
        shape = {"shape": syllable % 3 - 1} if is_voice and syllable % 3 != 1 else {}
        events.append((at_ms, "audio_level", dict(shape, level=percent / 100)))
    return events


WORKLOADS = {"idle": idle, "conversation": conversation, "scenes": scenes}
