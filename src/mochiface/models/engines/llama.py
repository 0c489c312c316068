"""The embedded language model: llama.cpp's server, through xllamacpp. It runs in a worker."""

import secrets
from pathlib import Path

import xllamacpp

from mochiface.models.engines import thread_count

_CONTEXT_TOKENS = 2048


class Llama:
    """The server always opens a port on loopback, so it gets a key that only this robot knows.

    Its health and model list would be open to all, unless they too sit under a secret path.
    """

    def __init__(self, file: Path, threads: int) -> None:
        self._key, self._prefix = secrets.token_hex(24), "/" + secrets.token_hex(12)
        params = xllamacpp.CommonParams()
        params.model.path = str(file)
        params.hostnames, params.port = ["127.0.0.1"], 0
        params.api_keys, params.api_prefix = [self._key], self._prefix
        params.ui = params.endpoint_slots = False
        params.n_ctx, params.n_parallel, params.cache_ram_mib = _CONTEXT_TOKENS, 1, 0
        # A request can be abandoned only between batches.
        params.n_batch = params.n_ubatch = 64
        # While it reads the question, there is nothing yet for the spare core to say.
        params.cpuparams.n_threads, params.cpuparams_batch.n_threads = threads, thread_count()
        params.n_threads_http = 4
        params.verbosity = 0
        self._server = xllamacpp.Server(params)

    def address(self) -> tuple[str, str]:
        """The URL and the key."""
        return f"{self._server.listening_address}{self._prefix}/v1", self._key
