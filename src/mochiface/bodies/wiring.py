"""The sections of settings.toml that say how bodies are connected."""

from mochiface.packs.documents import Spec
from mochiface.packs.fields import Text


class SpeakerSettings(Spec):
    """`device` is part of a sound output's name, or "none" to open no output."""

    device: Text | None = None


class Wiring(Spec):
    """Every section, as `Settings` inherits them."""

    speaker: SpeakerSettings = SpeakerSettings()
