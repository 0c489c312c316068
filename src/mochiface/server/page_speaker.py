"""A page as the robot's speaker."""

import base64
import time
from collections.abc import Callable
from typing import Any

from mochiface.bodies.body import SAMPLE_RATE


class PageSpeaker:
    """Sends each clip whole and follows it by the clock, so a stalled page holds nothing up."""

    def __init__(self, tell: Callable[[dict[str, Any]], None]) -> None:
        self._tell = tell

    def play(self, samples: bytes, volume: float, progress: Callable[[int], bool]) -> None:
        encoded = base64.b64encode(samples).decode()
        self._tell({"type": "sound", "samples": encoded, "rate": SAMPLE_RATE, "volume": volume})
        began, length_ms = time.monotonic(), len(samples) // 2 * 1000 // SAMPLE_RATE
        while (heard_ms := int((time.monotonic() - began) * 1000)) < length_ms:
            if not progress(heard_ms):
                self._tell({"type": "hush"})
                return
            time.sleep(0.02)
