"""Calls one body's `watch`, on a thread of its own, so that finding faces holds up nothing."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from PIL import Image

from mochiface.bodies.body import Camera
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.warnings import Warnings

from .sight import Sight, View

_LAST_PICTURE_SECONDS = 2


class Watcher:
    def __init__(
        self,
        camera: Camera,
        sight: Sight,
        warnings: Warnings,
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._camera, self._sight = camera, sight
        self._warnings, self._on_failure = warnings, on_failure

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watches while the body is open. Without the extra, the body's other abilities work."""
        try:
            view = self._sight.open()
        except MochifaceError as error:
            self._warnings.warn("sight", str(error))
            yield
            return
        over = threading.Event()
        thread = threading.Thread(
            target=self._run, args=(view, over), name="mochiface camera", daemon=True
        )
        with closing(view):
            thread.start()
            try:
                yield
            finally:
                over.set()
                thread.join(_LAST_PICTURE_SECONDS)

    def _run(self, view: View, over: threading.Event) -> None:
        def see(image: Image.Image) -> bool:
            if not over.is_set():
                view.offer(image)
            return not over.is_set()

        try:
            with closing(view):
                self._camera.watch(see)
        except Exception as error:
            if not over.is_set():
                self._on_failure(error)
