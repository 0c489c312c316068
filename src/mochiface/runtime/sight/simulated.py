"""Takes a camera's pictures in step with a hand-driven clock."""

import queue
import threading

from PIL import Image

from mochiface.bodies.body import Camera

from .sight import Sight

_PICTURE_MS = 100
_PATIENCE_SECONDS = 2


class SimulatedCamera:
    """Call `step` for each frame.

    As `watch` blocks, it gets a thread, which runs only while `step` waits for the next picture. A
    camera that has none to give is waited for once, in real time, and then skipped until it has.
    """

    def __init__(self, camera: Camera, sight: Sight) -> None:
        self._camera = camera
        self._sight, self._view = sight, sight.open()
        self._pictures: queue.SimpleQueue[Image.Image | Exception | None] = queue.SimpleQueue()
        self._go_on: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._due_ms = 0
        self._is_late = self._is_over = False
        self._thread = threading.Thread(target=self._run, name="mochiface camera", daemon=True)
        self._thread.start()

    def step(self) -> None:
        if self._is_over or self._sight.now_ms() < self._due_ms:
            return
        self._due_ms = self._sight.now_ms() + _PICTURE_MS
        if not self._is_late:
            self._go_on.put(True)
        try:
            picture = self._pictures.get(not self._is_late, _PATIENCE_SECONDS)
        except queue.Empty:
            self._is_late = True
            return
        self._is_late = False
        if picture is None or isinstance(picture, Exception):
            self.close()
            if picture:
                raise picture
        else:
            self._view.offer(picture)

    def close(self) -> None:
        self._is_over = True
        self._go_on.put(False)
        self._view.close()
        self._thread.join(0 if self._is_late else _PATIENCE_SECONDS)

    def _run(self) -> None:
        def see(image: Image.Image) -> bool:
            self._pictures.put(image)
            return not self._is_over and self._go_on.get()

        try:
            if self._go_on.get():
                self._camera.watch(see)
        except Exception as error:
            self._pictures.put(error)
        self._pictures.put(None)
