"""Makes `classifier.npz` from the built-in skills' examples. Run it after changing any of them:

    python -m mochiface.skills.training

It fetches the embedding model. `examples/*.txt` has one sentence on each line, under a heading
such as `[timer_cancel]`. Those under `[none]` are for no skill. The examples are model-labelled.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mochiface.skills.classifier import (
    NONE,
    WEIGHTS,
    Classifier,
    Vectors,
    softmax,
    terms_in,
)
from mochiface.skills.families import built_in
from mochiface.skills.meaning import to_embed

_HIDDEN = 128
_EPOCHS = 80
_BATCH = 64
_RATE = 0.003
_DECAY = 0.3
# Blurring each example stands in for the many other ways to say it.
_NOISE = 1.0
_TERM_DROPOUT = 0.5
# Shown with no words at all, so that the network also learns from the meaning alone.
_WORDLESS_SHARE = 0.4
_DROPOUT = 0.3
# What a word counts for, beside an embedding of length 1.
_TERM_WEIGHT = 0.2


def examples() -> list[tuple[str, str]]:
    """Each sentence with its label."""
    skills = built_in()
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
    counts = Counter(term for text, _ in labelled for term in terms_in(text))
    terms = {term: at for at, term in enumerate(each for each in counts if counts[each] > 1)}
    present = np.zeros((len(labelled), len(terms)), np.float32)
    for row, (text, _) in zip(present, labelled, strict=True):
        row[[terms[each] for each in terms_in(text) if each in terms]] = 1
    # The embedding's numbers are brought to a spread of about 1.
    scales = np.repeat(np.array([1, _TERM_WEIGHT], np.float32), [vectors.shape[1], len(terms)])
    scales *= vectors.shape[1] ** 0.5
    features = np.hstack([vectors, present]) * scales
    random, width, size = np.random.default_rng(0), len(scales), vectors.shape[1]
    shapes = ((width, _HIDDEN), (_HIDDEN,), (_HIDDEN, len(labels)), (len(labels),))
    layers = [random.standard_normal(shape, np.float32) * 0.03 for shape in shapes]
    means, squares = [each * 0 for each in layers], [each * 0 for each in layers]
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(random.permutation(len(wanted)), len(wanted) // _BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        inputs = features[batch]
        inputs[:, :size] += random.standard_normal((len(batch), size), np.float32) * _NOISE
        inputs[:, size:] *= _kept(random, inputs[:, size:].shape, _TERM_DROPOUT)
        inputs[:, size:] *= random.random((len(batch), 1)) > _WORDLESS_SHARE
        hidden = inputs @ layers[0] + layers[1]
        kept = (hidden > 0) * _kept(random, hidden.shape, _DROPOUT)
        hidden *= kept
        error = softmax(hidden @ layers[2] + layers[3]) - wanted[batch]
        error /= len(batch)
        back = error @ layers[2].T * kept
        slopes = (inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0))
        rate = _RATE * min(step / 100, 1 - step / len(batches))
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + _DECAY * layer)
    return Classifier(labels, digest_of(labelled), terms, layers[0] * scales[:, None], *layers[1:])


def _kept(random: np.random.Generator, shape: tuple[int, ...], dropout: float) -> Vectors:
    return ((random.random(shape, np.float32) > dropout) / (1 - dropout)).astype(np.float32)


def main() -> None:
    from mochiface.models.engines.minilm import MiniLM
    from mochiface.models.store import default_file

    labelled = examples()
    vectors = MiniLM(default_file("understanding")).embed([text for text, _ in labelled])
    train(labelled, vectors).save(WEIGHTS)
    print(f"Made {WEIGHTS} from {len(labelled)} examples.")


if __name__ == "__main__":
    main()
