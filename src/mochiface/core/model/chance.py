"""A seeded generator that gives the same numbers on CPython and MicroPython."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeVar

    T = TypeVar("T")

_MODULUS = 2147483647


class Chance:
    """A Lehmer generator. Each user names its own stream, so that none disturbs another."""

    def __init__(self, seed: int, stream: str) -> None:
        state = seed
        for letter in stream:
            # Squaring keeps neighbouring seeds from giving related sequences.
            state = (state * (state + 7919) + ord(letter) * 104729) % (_MODULUS - 1)
        self._state = state + 1

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        self._state = self._state * 48271 % _MODULUS
        return low + self._state % (high - low + 1)

    def percent(self, likelihood: int) -> bool:
        return self.between(0, 99) < likelihood

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        rest = list(options)
        return [rest.pop(self.between(0, len(rest) - 1)) for _ in options]
