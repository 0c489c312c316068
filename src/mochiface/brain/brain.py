"""The brain, put together: what the runtime, the server and a program hold."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.brain.conversation import Conversation, Senses
from mochiface.brain.ears import Ears, Tap, has_speech
from mochiface.brain.faculties import Faculties
from mochiface.brain.faculty import CONSENT, FAILED, Faculty
from mochiface.brain.feeds import Feed, Stop
from mochiface.brain.host import Host
from mochiface.brain.listening import words_in
from mochiface.brain.models.catalog import VOICE, size_text
from mochiface.brain.remarks import Remarks
from mochiface.brain.settings import BrainSettings
from mochiface.brain.thinker import Reply, Sentence, Thinker
from mochiface.brain.utterances import Utterance, with_sound
from mochiface.core.model.effects import Outcome, Speak
from mochiface.core.model.events import IDLE, IN_CONVERSATION, TALKING

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class Brain:
    """Every method may be called from any thread, except that `hear` is for the loop's.

    It loads and opens nothing until `start`. `agreed` says yes to every download in advance.
    """

    def __init__(self, host: Host, settings: BrainSettings, home: Path, agreed: bool) -> None:
        self._host, self._settings, self._home = host, settings, home
        self.listening = settings.hearing.listen
        self._state = IDLE
        self._ears: Ears | None = None
        self._ears_settings: object = None
        self._lock = threading.RLock()
        self._running = False
        self._closed = threading.Event()
        self._callers: set[Stop] = set()
        self.faculties = Faculties(home, agreed, self._changed)
        self._thinker = Thinker(host.situation, self.faculties.chat)
        senses = Senses(
            tap=self._tap,
            pause_ms=lambda: round(self._settings.hearing.pause_seconds * 1000),
            transcribe=self.faculties.transcribe,
            utter=self.utter,
            is_audible=lambda: self.has_voice,
        )
        self._conversation = Conversation(host, self._thinker, senses)
        self._remarks = Remarks(host, self.faculties, self._thinker, lambda: not self._callers)
        self.configure(settings)

    def start(self, after_seconds: float = 0) -> None:
        """Returns at once. A question that comes sooner has its models loaded without the wait."""

        def wake() -> None:
            self._closed.wait(after_seconds)
            with self._lock:
                if not self._closed.is_set():
                    self._running = True
                    self.faculties.start()
                    self._remarks.start()
                    self._set_ears()

        threading.Thread(target=wake, name="mochiface brain", daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._running = False
            self._closed.set()
            self._remarks.close()
            self._conversation.close()
            for stop in list(self._callers):
                stop.set()
            self._set_ears()
            self.faculties.close()

    def configure(self, settings: BrainSettings | None = None) -> None:
        """Takes up changed settings, or with none the voice of a changed mode."""
        with self._lock:
            old, self._settings = self._settings, settings or self._settings
            if self._settings.hearing.listen != old.hearing.listen:
                self.listening = self._settings.hearing.listen
            self._remarks.enabled = self._settings.llm.lines
            self.faculties.configure(self._settings, self._host.situation().mode.voice)
            if self._settings.llm != old.llm:
                self._host.warn("reply")
                self._remarks.restart()
            self._set_ears()

    def agree(self) -> None:
        """Says yes to the downloads that `status` names under "consent", and retries failures."""
        self.faculties.agree()

    def listen(self, on: bool) -> None:
        """Opens or closes the microphone."""
        with self._lock:
            self.listening = on
            self._set_ears()
        self._host.show_status()

    def status(self) -> dict[str, Any]:
        """All that a page needs to show. It holds no key."""
        faculties, ears = self.faculties.all(), self._ears
        return {
            "consent": _consent([each for each in faculties if each.state == CONSENT]),
            "faculties": [faculty.status() for faculty in faculties],
            "listening": self.listening,
            "microphone_open": bool(ears and ears.is_open),
            "wake_word": self._settings.hearing.wake_word,
        }

    def answer(self, text: str) -> Iterator[Sentence]:
        """The sentences that answer a text in the current mode, as they come. None is spoken.

        A command is carried out, and any other exchange is remembered. Closing the iterator stops
        the generation. A failure is a `MochifaceError` whose first sentence is fit to say.
        """
        with self.replying(text) as reply:
            if reply.command and reply.command.event:
                self._host.send(reply.command.event, **reply.command.fields)
            yield from reply.sentences

    @contextmanager
    def replying(self, text: str) -> Iterator[Reply]:
        """As `answer`, but a command is left to the caller. Leaving the block stops the model."""
        with self._calling() as stop:
            reply = self._thinker.answer(text, stop)
            reply.keep()
            yield reply

    def try_model(self) -> str:
        """What the language model says to a greeting. It is neither spoken nor remembered."""
        with self._calling() as stop:
            greeting = [{"role": "user", "content": "Say hello in five words or fewer."}]
            return next(self._thinker.generate(greeting, self._host.situation(), stop)).text

    def try_voice(self, text: str) -> bytes:
        """Samples of the current voice. They are not played."""
        with self._calling() as stop:
            return self.faculties.synthesise(text, stop)

    def transcribe(self, pcm: bytes) -> str:
        """The words in a recording in the robot's format, or "" if it has none."""
        with self._calling() as stop:
            return words_in(self.faculties.transcribe(pcm, stop)) if has_speech(pcm) else ""

    @property
    def has_voice(self) -> bool:
        """Whether words would now be synthesised and heard."""
        return self.faculties.can(VOICE) and self._host.wants_samples()

    def utter(self, sentences: Iterable[Sentence], stop: Stop) -> Utterance:
        return Feed(with_sound(sentences, self._synthesise, self._host.warn, stop), stop)

    def prepared(self, speech: Speak) -> Utterance | None:
        """The rest of the reply and its sound, if `speech` is the first sentence of one."""
        utterance = self._conversation.prepared(speech)
        return utterance if utterance and utterance.items else None

    def reply_in(self, session: int) -> Reply | None:
        """The reply that the brain is giving in that session, if it is."""
        turn = self._conversation.turn
        return turn.draft.reply if turn and turn.draft and turn.session == session else None

    def hear(self, effect: "Effect") -> None:
        if not isinstance(effect, Outcome) or effect.event.name in ("audio_level", "look_at"):
            return
        self._state = effect.state
        switched = effect.accepted and effect.event.name == "mode"
        if switched or effect.state in IN_CONVERSATION:
            self._remarks.interrupt()
        if switched:
            self._thinker.forget()
        self._conversation.hear(effect)
        self._remarks.poke()

    @contextmanager
    def _calling(self) -> Iterator[Stop]:
        stop = Stop()
        self._callers.add(stop)
        self._remarks.interrupt()
        try:
            yield stop
        finally:
            stop.set()
            self._callers.discard(stop)
            self._remarks.poke()

    def _synthesise(self, text: str, stop: Stop) -> bytes:
        # The first words after a switch of mode can come before the news of it.
        if (self._host.situation().mode.voice or "") != self.faculties.mode_voice:
            self.configure()
        return self.faculties.synthesise(text, stop) if self.has_voice else b""

    def _tap(self) -> Tap | None:
        ears = self._ears
        return ears.tap() if ears and ears.is_open else None

    def _set_ears(self) -> None:
        hearing = self._settings.hearing
        wanted = (hearing.device, hearing.wake_word, hearing.while_speaking)
        on = self._running and self.listening
        if self._ears and not (on and wanted == self._ears_settings):
            self._ears.close()
            self._ears = None
        if on and not self._ears:
            self._ears = Ears(self._host, hearing, self._home, lambda: self._state == TALKING)
            self._ears_settings = wanted

    def _changed(self) -> None:
        faculties = self.faculties.all()
        failed = [each for each in faculties if each.state == FAILED and each.problem]
        self._host.warn("models", *(each.problem for each in failed))
        self._host.show_status()
        self._remarks.poke()


def _consent(waiting: list[Faculty]) -> dict[str, Any] | None:
    """The one question to put to the user, or None if there is nothing to ask just now."""
    if not waiting or any(each.awaits_size for each in waiting):
        return None
    total = sum(each.total_bytes or 0 for each in waiting)
    names = ", ".join(
        f"{each.name} ({size_text(each.total_bytes) if each.total_bytes else 'size not known'})"
        for each in waiting
    )
    size = size_text(total) if all(each.total_bytes for each in waiting) else "models"
    return {
        "question": f"Download {size} from huggingface.co, to run on this machine: {names}?",
        "bytes": total,
        "models": [{"name": each.name, "bytes": each.total_bytes} for each in waiting],
    }
