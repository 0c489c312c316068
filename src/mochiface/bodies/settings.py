"""The section [speaker] of settings.toml. Every other body declares its own section."""

from mochiface.packs.documents import Spec
from mochiface.packs.fields import Text


class SpeakerSettings(Spec):
    """`device` is part of a sound output's name, or "none" to open no output."""

    device: Text | None = None
