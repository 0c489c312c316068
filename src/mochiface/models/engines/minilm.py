"""Sentence embeddings with all-MiniLM-L6-v2. It runs in a worker."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

_MOST_TOKENS = 128
_WIDTH = 384


class MiniLM:
    """`file` is the ONNX model, and has `tokenizer.json` beside it."""

    def __init__(self, file: Path, threads: int = 1) -> None:
        self._tokenizer = Tokenizer.from_file(str(file.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        # A sentence takes a few milliseconds on one core, and the others are wanted for speech.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""
        # One at a time: the model is quantised over its whole input, so in a batch a text's row
        # would depend on its neighbours.
        return np.array([self._row(text) for text in texts], np.float32).reshape(-1, _WIDTH)

    def _row(self, text: str) -> NDArray[np.float32]:
        # The tokenizer refuses half of a surrogate pair, which JSON can carry.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
