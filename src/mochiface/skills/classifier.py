"""Tells how likely a sentence is to ask for each built-in skill.

It is a small network, which `training` makes from the examples. Its weights are part of the
package, so no robot has to embed those examples. It is given the sentence's words as well as its
embedding, since an embedding hardly tells "my name" from "your name".
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("classifier.npz")
# The label of what no skill should take.
NONE = "none"


@dataclass(frozen=True)
class Classifier:
    """`digest` identifies the examples from which it was made.

    `hidden` has a row for each number of an embedding, and then one for each of the `terms`.
    """

    labels: list[str]
    digest: str
    terms: dict[str, int]
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors

    def chances(self, text: str, vector: Vectors) -> dict[str, float]:
        """They add up to 1. There are none for an embedding of another size."""
        width = len(self.hidden) - len(self.terms)
        if len(vector) != width:
            return {}
        rows = [width + self.terms[each] for each in terms_in(text) if each in self.terms]
        hidden = vector @ self.hidden[:width] + self.hidden[rows].sum(axis=0) + self.hidden_bias
        scores = np.maximum(hidden, 0) @ self.output
        return dict(zip(self.labels, softmax(scores + self.output_bias).tolist(), strict=True))

    def save(self, path: Path) -> None:
        layers = {name: getattr(self, name).astype(np.float16) for name in _LAYERS}
        terms = list(self.terms)
        np.savez_compressed(path, labels=self.labels, digest=self.digest, terms=terms, **layers)


_LAYERS = ("hidden", "hidden_bias", "output", "output_bias")


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS) as saved:
        layers = (saved[name].astype(np.float32) for name in _LAYERS)
        terms = {term: at for at, term in enumerate(saved["terms"].tolist())}
        return Classifier(saved["labels"].tolist(), str(saved["digest"]), terms, *layers)


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def terms_in(text: str) -> list[str]:
    """Its words, and each pair of neighbours. All figures count as one word."""
    words = re.findall(r"[a-z]+|0", re.sub(r"\d+", "0", text.replace("'", "")))
    return sorted({*words, *map(" ".join, pairwise(["^", *words, "$"]))})
