"""Tells from a sentence's embedding how likely it is to ask for each built-in skill.

It is a small network, which `training` makes from the examples. Its weights are part of the
package, so no robot has to embed those examples.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("classifier.npz")
# The label of what no skill should take.
NONE = "none"


@dataclass(frozen=True)
class Classifier:
    """`digest` identifies the examples from which it was made."""

    labels: list[str]
    digest: str
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors

    def chances(self, vector: Vectors) -> dict[str, float]:
        """They add up to 1. There are none for an embedding of another size."""
        if len(vector) != len(self.hidden):
            return {}
        scores = np.maximum(vector @ self.hidden + self.hidden_bias, 0) @ self.output
        return dict(zip(self.labels, softmax(scores + self.output_bias).tolist(), strict=True))

    def save(self, path: Path) -> None:
        layers = {name: getattr(self, name).astype(np.float16) for name in _LAYERS}
        np.savez(path, labels=self.labels, digest=self.digest, **layers)


_LAYERS = ("hidden", "hidden_bias", "output", "output_bias")


@cache
def load_classifier() -> Classifier:
    with np.load(WEIGHTS) as saved:
        layers = (saved[name].astype(np.float32) for name in _LAYERS)
        return Classifier(saved["labels"].tolist(), str(saved["digest"]), *layers)


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def to_embed(text: str) -> str:
    """Without capitals and closing marks, which typists and recognisers use as they please."""
    return " ".join(re.sub(r"[,.?!]+(?!\S)|[{}]", "", text.lower().replace("’", "'")).split())
