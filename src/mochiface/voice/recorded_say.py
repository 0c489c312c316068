"""A `say` that brings its own sound."""

from pathlib import Path

from mochiface.audio.wav import MAX_CLIP_MS, SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event

Audio = str | Path | bytes


class RecordedSay(Event):
    """`audio` is the path of a sound file, or its bytes. Reading it may take a moment."""

    def __init__(self, say: Event, audio: Audio) -> None:
        from mochiface.audio.decode import decode_bytes, decode_clip
        from mochiface.audio.levels import to_pcm

        if isinstance(audio, bytes | bytearray):
            sound = decode_bytes(audio, "The audio", MAX_CLIP_MS // 1000)
        elif isinstance(audio, str | Path):
            sound = decode_clip(Path(audio).expanduser())
        else:
            raise MochifaceError("Give the audio as the path of a sound file, or as its bytes.")
        seconds = max(round(len(sound) / SAMPLE_RATE, 3), 0.001)
        super().__init__("say", say.fields | {"audio_seconds": seconds})
        self.samples = to_pcm(sound)
