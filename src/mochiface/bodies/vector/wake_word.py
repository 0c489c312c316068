"""His wake word. He and wire-pod do the listening, and the face only follows."""

import threading

from mochiface.bodies.body import Post
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import IDLE, IN_CONVERSATION


class WakeWord:
    """Shows listening from his wake word, and then idle unless wire-pod has asked us.

    His report is the same either way, so the return is stamped with the entry that his wake word
    began. Once the endpoint has moved on from that, the return is stale.
    """

    def __init__(self) -> None:
        self.in_conversation = False
        self._lock = threading.Lock()
        self._post: Post | None = None
        self._entry: int | None = None
        self._has_ended = True

    def begin(self, post: Post) -> None:
        with self._lock:
            self._post, self._entry, self._has_ended = post, None, False
        # He has a chime of his own.
        post("wake_word", own_ears=True, quiet=True)

    def end(self) -> None:
        self._has_ended = True
        self._return_if_due()

    def follow(self, outcome: Outcome) -> None:
        self.in_conversation = outcome.state in IN_CONVERSATION
        if outcome.accepted and outcome.event.fields.get("own_ears") and self._post:
            self._entry = outcome.entry
            self._return_if_due()
        elif outcome.entry != self._entry:
            self._entry = None

    def _return_if_due(self) -> None:
        with self._lock:
            post, entry = self._post, self._entry
            if not (post and self._has_ended and entry is not None):
                return
            self._post = None
        post("activity", state=IDLE, entry=entry)
