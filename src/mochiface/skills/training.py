"""Makes `classifier.npz` from the built-in skills' examples. Run it after changing any of them:

    python -m mochiface.skills.training

It fetches the embedding model. `examples/*.txt` has one sentence on each line, under a heading
such as `[timer_cancel]`. Those under `[none]` are for no skill. The examples are model-labelled.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mochiface.skills.classifier import NONE, WEIGHTS, Classifier, Vectors, softmax, to_embed
from mochiface.skills.families import built_in

_HIDDEN = 256
_EPOCHS = 60
_BATCH = 64
_RATE = 0.003
_DECAY = 0.05
# Blurring each example stands in for the many other ways to say it.
_NOISE = 0.6
_DROPOUT = 0.3


def examples() -> list[tuple[str, str]]:
    """Each sentence with its label."""
    skills = built_in()[0]
    found = {(to_embed(text), each.name) for each in skills for text in each.examples}
    for path in Path(__file__).with_name("examples").glob("*.txt"):
        label = NONE
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                label = line.strip("[] ")
            elif line.strip() and not line.startswith("#"):
                found.add((to_embed(line), label))
    return sorted(found)


def digest_of(labelled: Sequence[tuple[str, str]]) -> str:
    return hashlib.sha256(repr(labelled).encode()).hexdigest()


def train(labelled: Sequence[tuple[str, str]], vectors: Vectors) -> Classifier:
    """One hidden layer, fitted with AdamW from a fixed seed."""
    labels = sorted({label for _, label in labelled})
    wanted = np.eye(len(labels), dtype=np.float32)[[labels.index(each) for _, each in labelled]]
    # A skill with few examples counts for more than its share, though not for as much as the rest.
    weights = wanted @ wanted.sum(axis=0) ** -0.5
    weights /= weights.mean()
    random, width = np.random.default_rng(0), vectors.shape[1]
    scale = width**0.5
    shapes = ((width, _HIDDEN), (_HIDDEN,), (_HIDDEN, len(labels)), (len(labels),))
    layers = [random.standard_normal(shape, np.float32) * 0.03 for shape in shapes]
    means, squares = [each * 0 for each in layers], [each * 0 for each in layers]
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(random.permutation(len(wanted)), len(wanted) // _BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        inputs = vectors[batch] * scale
        inputs += random.standard_normal(inputs.shape, np.float32) * _NOISE
        hidden = inputs @ layers[0] + layers[1]
        kept = ((hidden > 0) & (random.random(hidden.shape) > _DROPOUT)) / np.float32(1 - _DROPOUT)
        hidden *= kept
        error = softmax(hidden @ layers[2] + layers[3]) - wanted[batch]
        error *= weights[batch, None] / len(batch)
        back = error @ layers[2].T * kept
        slopes = (inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0))
        rate = _RATE * min(step / 100, 1 - step / len(batches))
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + _DECAY * layer)
    return Classifier(labels, digest_of(labelled), layers[0] * scale, *layers[1:])


def main() -> None:
    from mochiface.models.engines.minilm import MiniLM
    from mochiface.models.store import default_file

    labelled = examples()
    vectors = MiniLM(default_file("understanding")).embed([text for text, _ in labelled])
    train(labelled, vectors).save(WEIGHTS)
    print(f"Made {WEIGHTS} from {len(labelled)} examples.")


if __name__ == "__main__":
    main()
