"""Reads a safetensors file one tensor at a time. Its own library needs torch for bfloat16."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mochiface.models.catalog import WEIGHTS

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


class Tensors:
    """The weights in a model's folder. `shapes` has every name."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / WEIGHTS
        with self._path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._index = json.loads(file.read(min(length, 100_000_000)))
        self._start = 8 + length
        self._index.pop("__metadata__", None)
        self.shapes = {name: tuple(entry["shape"]) for name, entry in self._index.items()}

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry, shape = self._index[name], self.shapes[name]
        offset = self._start + entry["data_offsets"][0]
        values = np.fromfile(self._path, _TYPES[entry["dtype"]], int(np.prod(shape)), offset=offset)
        if entry["dtype"] == "BF16":
            # A bfloat16 is the top half of a float32.
            values = np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(shape)
