"""Finds the wake word in the microphone's frames."""

from pathlib import Path

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError
from mochiface.models.settings import AUTO, NAME, NONE
from mochiface.packs.documents import read_object
from mochiface.packs.names import unknown
from mochiface.voice.speech_detector import NO_EXTRA

# A model that has just been loaded or reset takes other words for its own, for about a second.
_SETTLING_BYTES = 2 * SAMPLE_RATE


def phrase_of(model: str) -> str:
    """What to say, by the name or the file of a wake word's model."""
    return model.rpartition("/")[2].removesuffix(".json").replace("_", " ").title()


class WakeWord:
    """`name` is a built-in phrase, the JSON file of a microWakeWord model, or "none"."""

    def __init__(self, name: str, home: Path) -> None:
        self.phrase = "" if name == NONE else phrase_of(name)
        self._heard_bytes = 0
        if not self.phrase:
            return
        try:
            from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model
        except ImportError:
            raise MochifaceError(NO_EXTRA) from None
        self._features = MicroWakeWordFeatures()
        built_in = [model.value for model in Model]
        if name in built_in:
            self._model = MicroWakeWord.from_builtin(Model(name))
        elif name.endswith(".json"):
            path = home / Path(name).expanduser()
            try:
                self._model = MicroWakeWord.from_config(_checked_description(path))
            except (OSError, ValueError, LookupError, TypeError):
                raise MochifaceError(
                    f"{path} must be a microWakeWord model's JSON file, with its .tflite beside it."
                ) from None
        else:
            raise unknown("wake word", name, [AUTO, NAME, *built_in, NONE])

    def is_in(self, pcm: bytes) -> bool:
        """True once for each time that it is said."""
        if not self.phrase:
            return False
        heard = [self._model.process_streaming(f) for f in self._features.process_streaming(pcm)]
        self._heard_bytes += len(pcm)
        if is_said := any(heard) and self._heard_bytes > _SETTLING_BYTES:
            self._model.reset()
            self._heard_bytes = 0
        return is_said


def _checked_description(path: Path) -> Path:
    """TensorFlow Lite would crash the process over a model that is missing or is not one."""
    with (path.parent / read_object(path)["model"]).open("rb") as file:
        if file.read(8)[4:] != b"TFL3":
            raise ValueError(path)
    return path
