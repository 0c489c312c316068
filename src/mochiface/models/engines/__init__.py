"""The code that runs models on this machine. The modules here are imported only in a worker."""

import os
from importlib import import_module
from typing import Any

from mochiface.worker import WorkerProcess

# ONNX Runtime would otherwise report its use to Microsoft.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}
_ENVIRONMENT = {
    **NO_TELEMETRY,
    "HF_HUB_OFFLINE": "1",
    # Threads that spin while they wait would take the core that the next stage needs.
    "OPENBLAS_NUM_THREADS": "1",
    "KMP_BLOCKTIME": "0",
    "GOMP_SPINCOUNT": "3000",
}

_engine: object = None


def start_worker(nice: int) -> WorkerProcess:
    return WorkerProcess(nice, _ENVIRONMENT, quiet=True)


def thread_count(spare: int = 0) -> int:
    """One for each core but the `spare` ones, up to the four beyond which little is gained."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min((cores or 1) - spare, 4))


def load(maker: str, *arguments: object) -> None:
    """A worker's first job. It calls `maker`, as "module.name" here, and keeps the result."""
    global _engine
    module, _, name = maker.partition(".")
    _engine = getattr(import_module(f"{__name__}.{module}"), name)(*arguments)


def call(method: str, *arguments: object) -> Any:
    """A worker's later jobs: a method of what `load` made."""
    return getattr(_engine, method)(*arguments)
