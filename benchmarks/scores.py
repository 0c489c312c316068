"""One line of the results: what was measured, and whether it is good enough."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Score:
    """`value` must be at least `least` or at most `most`. Missing the `aim` is not a failure."""

    measure: str
    detail: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None
    aim: float | None = None

    @property
    def passed(self):
        return self.value <= self.most if self.least is None else self.value >= self.least

    def __str__(self):
        must = f"≤ {self.most:g}" if self.least is None else f"≥ {self.least:g}"
        verdict = "ok" if self.passed else "MISSED"
        if self.aim:
            verdict += f", aim of {self.aim:g} {'met' if self.value >= self.aim else 'not met'}"
        value = f"{self.value:.2f}{self.unit}"
        return f"{self.measure:<40}{self.detail:<30}{value:>11}  must be {must:<6} {verdict}"


def report(rows):
    """Prints (figure, measured, target, is it met) as a table, and exits non-zero on a miss."""
    print("| Figure | Measured | Target |\n|---|---|---|")
    for name, figure, target, met in rows:
        print(f"| {name} | {figure} | {target}{'' if met else ' MISSED'} |")
    sys.exit(not all(met for *_, met in rows))
