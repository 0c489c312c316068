"""Chooses among a sound's takes, and turns words into sounds for a mode that has no voice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.effects import Missing
from ..model.sounds import LETTER_MS, PAUSE_MS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.chance import Chance
    from ..model.context import Context
    from ..model.sounds import Take


class Takes:
    """`last` holds the name of the take that each sound played most recently."""

    def __init__(self, context: Context, chance: Chance) -> None:
        self._context, self._chance = context, chance
        self.last: dict[str, str] = {}
        self._reported: set[str] = set()

    def full_name(self, name: str) -> str:
        return self._context.mode.full_sound_name(name, self._context.library.sounds)

    def exists(self, sound: str) -> bool:
        """Reports a sound that is not there, the first time."""
        if sound in self._context.library.sounds:
            return True
        if sound not in self._reported:
            self._reported.add(sound)
            self._context.effects.append(Missing(sound=sound))
        return False

    def find(self, name: str) -> str | Take | None:
        """What "NAME", "SET/NAME" or "SET/NAME/TAKE" stands for."""
        sounds, name = self._context.library.sounds, self.full_name(name)
        if name in sounds:
            return name
        sound, take_name = name.rsplit("/", 1)
        for take in sounds.get(sound, ()):
            if take.name == take_name:
                return take
        return None

    def pick(self, sound: str, last: dict[str, str]) -> Take:
        """Any take but the one played last, where there is a choice."""
        takes = self._context.library.sounds[sound]
        take = self._chance.pick([t for t in takes if t.name != last.get(sound)] or takes)
        last[sound] = take.name
        return take

    def babble(self, text: str, feeling: str | None) -> Sequence[Take]:
        """Sounds about as long as the words: the feeling's own first, and one for its name."""
        mode, last = self._context.mode, dict(self.last)
        takes: list[Take] = []

        def add(key: str) -> int:
            if key not in mode.speech or not self.exists(self.full_name(mode.speech[key])):
                return 0
            takes.append(self.pick(self.full_name(mode.speech[key]), last))
            return max(takes[-1].duration_ms, 50)

        names = (mode.name, self._context.settings["name"].lower())
        owed_ms = PAUSE_MS - add(feeling or "")
        for word in text.lower().split():
            owed_ms += LETTER_MS * (len(word) + 1)
            if word.strip(".,!?:;\"'()") in names:
                owed_ms -= add("name")
            while owed_ms > 250 or not takes:
                length_ms = add("default")
                if not length_ms:
                    break
                owed_ms -= length_ms
        return takes
