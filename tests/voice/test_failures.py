"""Whatever hangs, drips or crashes, the robot gets back to idle and says nothing stale."""

import asyncio
import itertools
import os
import random
import signal
import threading
import time

import pytest

from mochiface import MochifaceError
from mochiface.core.character import Character
from mochiface.models import local
from mochiface.models.slots import READY, ModelSlot
from tests.driving import until
from tests.voice.rig import Loudspeaker, Microphone, gate
from tests.voice.servers import Drip, chunk, tone

QUICK = {"thinking_seconds": 0.4, "talking_seconds": 0.2, "sad_seconds": 0.05}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("mochiface.runtime.playback._STOP_SECONDS", 0.2)
    monkeypatch.setattr("mochiface.runtime.playback._LOOK_SECONDS", 0.02)
    monkeypatch.setattr("mochiface.runtime.body_runner.FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr("mochiface.runtime.body_runner.CHECK_SECONDS", 0.05)
    monkeypatch.setattr("mochiface.voice.wake_listener.RETRY_SECONDS", 0.02)
    monkeypatch.setattr("mochiface.voice.speech.reading_ms", lambda text: 60)


@pytest.mark.parametrize(
    ("drip", "why"),
    [(chunk(""), "went quiet"), (b": hello\n\n", "went quiet"), (chunk("<think>"), "too long")],
)
def test_a_model_that_drips_after_its_first_sentence_is_given_up_on(start, llm, drip, why):
    rig = start({"llm.timeout_seconds": 1, "thinking_seconds": 2 if why == "too long" else 30})
    llm.replies = [["One. ", Drip(drip)]]
    answer = rig.ask("Count")
    assert (answer.reply, why in answer.problem) == ("One.", True)
    until(lambda: llm.hung_up)
    assert len(rig.fields("audio_level")) < 30


def test_a_frozen_voice_is_stopped_and_started_again(real_models, start, llm, monkeypatch):
    rig = start({"voice.url": None, "voice.model": real_models["voice.model"]})
    llm.replies = [["One. ", more := gate(), "Two."]]
    answer, slot = rig.asking("Count"), rig.brain.models.slots["voice"]
    until(lambda: rig.speaker.clips, 60)
    with monkeypatch.context() as patch:
        patch.setitem(local.JOB_SECONDS, "synthesise", 0.3)
        os.kill(slot.worker._child.pid, signal.SIGSTOP)
        more.set()
        rig.reach("idle")
    assert (answer.result().reply, len(rig.speaker.clips)) == ("One. Two.", 1)
    assert "froze" in rig.warnings
    rig.ask("Again")
    assert (len(rig.speaker.clips), rig.warnings) == (2, "")


def test_a_model_that_dies_while_it_reloads_is_tried_again(real_models, start, monkeypatch):
    monkeypatch.setattr(local, "FIRST_RETRY_SECONDS", 0.1)
    rig = start({"voice.url": None, "voice.model": real_models["voice.model"]})
    rig.robot.say("Hello.", wait=True)
    slot = rig.brain.models.slots["voice"]
    (first := slot.worker).close()
    rig.robot.say("Again.")
    until(lambda: slot.worker is not first)
    (second := slot.worker).close()
    until(lambda: slot.worker is not second and slot.state == "ready", 60)
    count = len(rig.speaker.clips)
    rig.robot.say("And again.", wait=True)
    assert (len(rig.speaker.clips), rig.warnings) == (count + 1, "")


def test_a_body_whose_talk_blocks_is_restarted_and_the_robot_hears_again(start):
    class Stuck(Loudspeaker):
        def talk(self, text, volume, progress):
            released.wait()

    released, rig = gate(), start(QUICK, body=Stuck())
    rig.robot.say("One. Two. Three.", wait=True)
    assert "got stuck" in rig.warnings
    until(lambda: rig.speaker.opened == 2 and not rig.runtime.playback.sound.is_audible)
    released.set()


def test_a_body_that_is_still_waiting_to_talk_leaves_the_caption_and_is_not_restarted(start):
    class Busy(Loudspeaker):
        def talk(self, text, volume, progress):
            while progress(0):
                time.sleep(0.01)

    rig = start(QUICK, body=Busy())
    rig.robot.say("One.", wait=True)
    assert (rig.warnings, rig.speaker.opened, rig.outcomes[-1].event.name) == (
        "",
        1,
        "audio_finished",
    )


def test_a_speaker_that_raises_is_opened_again(start):
    rig = start()
    rig.speaker.broken = OSError("Unplugged")
    rig.robot.say("One.", wait=True)
    rig.speaker.broken = None
    until(lambda: rig.speaker.opened == 2 and rig.runtime.bodies.speaker())
    rig.robot.say("Two.", wait=True)
    assert (len(rig.speaker.clips), rig.warnings, "error" in rig.names("state")) == (1, "", False)


def test_a_microphone_that_raises_is_opened_again(voice_extra, start):
    rig, microphone = start(), Microphone()
    rig.robot.attach(microphone)
    microphone.broken = OSError("Unplugged")
    rig.brain.listen(True)
    until(lambda: microphone.opened > 2)
    microphone.broken = None
    until(lambda: microphone.is_recording and not rig.warnings)


@pytest.mark.parametrize("times", [1, 2])
def test_an_exception_in_the_core_is_a_fault_that_passes(start, monkeypatch, caplog, times):
    monkeypatch.setattr("mochiface.runtime.loop.CRASH_FAULT_MS", 200)
    rig, handle, left = start(mode="cat"), Character._handle, [times]

    def crash(self, event, now_ms):
        if left[0] and (event.name == "ask" or left[0] < times):
            left[0] -= 1
            raise ZeroDivisionError
        handle(self, event, now_ms)

    monkeypatch.setattr(Character, "_handle", crash)
    assert "ZeroDivisionError" in rig.asking("Hello?").result(20).problem
    until(lambda: rig.names("state") == ["error", "idle"])
    assert ("ZeroDivisionError" in rig.warnings, "Traceback" in caplog.text) == (True, True)
    assert rig.robot.mode == ("cat" if times == 1 else "mochi")
    assert rig.ask("Hello?").reply == "Fine."


def test_sleep_is_not_lost_behind_a_queued_say(start):
    rig = start()
    rig.speaker.hold, said = True, []
    rig.robot.on("say", said.append)
    rig.asking("Go to sleep")
    until(lambda: rig.speaker.playing)
    rig.robot.say("One more thing.")
    rig.speaker.hold = False
    until(lambda: rig.names("ambient") == ["asleep"])
    assert [each.state for each in rig.outcomes if each.has_waited] == ["talking"]
    assert len(said) == 1


def test_only_words_that_were_heard_are_remembered(start, llm, wyoming):
    rig = start()
    llm.replies = [["Never heard."], ["One. Two."]]
    wyoming.gate.clear()
    rig.asking("First?")
    until(lambda: wyoming.said)
    rig.robot.send("cancel")
    wyoming.gate.set()
    rig.speaker.hold = True
    rig.asking("Second?").result(20)
    until(lambda: rig.speaker.playing and len(rig.fields("audio_level")) > 1)
    rig.robot.send("cancel")
    rig.speaker.hold = False
    rig.robot.mode = rig.robot.mode
    rig.ask("Third?")
    told = [message["content"] for message in llm.requests[-1]["messages"][1:]]
    assert told == ["Second?", "One.", "Third?"]


class Unreliable(ModelSlot):
    """Every kind of model and every ability of a body, each of which may go wrong on any call.

    Words and sounds carry the number of their question, so that a stale one can be told.
    """

    is_local, is_embedded, takes_tools, cancels_echo = True, False, False, True

    def __init__(self, seed):
        super().__init__("llm", "unreliable", READY)
        self.chance, self.is_reliable, self.over = random.Random(seed), False, threading.Event()
        self.number = self.ended = 0
        self.heard, self.stale, self.microphone = [], [], Microphone()

    def trouble(self):
        return (
            None if self.is_reliable else self.chance.choice([*[None] * 6, "hang", "drip", "crash"])
        )

    async def model(self):
        return self

    async def misbehave(self):
        if (trouble := self.trouble()) == "crash":
            raise self.chance.choice([MochifaceError("It broke."), KeyError("slip")])
        await asyncio.sleep({"hang": 3600, "drip": 0.1}.get(trouble, 0))

    async def transcribe(self, samples, language):
        number = self.number
        await self.misbehave()
        return f"Ponder {number}"

    async def synthesise(self, text):
        await self.misbehave()
        return text.encode().ljust(1600, b"\0")

    async def reply(self, messages, tools=(), **options):
        for _ in range(3):
            await self.misbehave()
            for _ in itertools.count() if self.trouble() == "drip" else ():
                yield ""
                await asyncio.sleep(0.01)
            yield f"Answer {messages[-1]['content'].split()[-1]} is here. "

    def block(self, *_):
        if (trouble := self.trouble()) == "crash":
            raise OSError("It broke")
        self.over.wait({"hang": 1.5, "drip": 0.05}.get(trouble, 0))

    open = show = wear = gesture = follow = check = block

    def close(self):
        pass

    def play(self, samples, volume, progress):
        self.talk_aloud(samples.strip(b"\0").decode(errors="ignore"), volume, progress)

    def talk_aloud(self, text, volume, progress):
        self.block()
        for at_ms in itertools.count(0, 1) if self.trouble() == "drip" else (0, 25, 50):
            ended = self.ended
            if not progress(at_ms):
                return
            if text.startswith("Answer"):
                self.heard.append(number := int(text.split()[1]))
                self.stale += [text] * (number <= ended)
            time.sleep(0.005)

    def record(self, hear):
        self.block()
        self.microphone.record(lambda samples: hear(samples) and not self.over.is_set())


@pytest.mark.parametrize("seed", range(6))
def test_no_trouble_leaves_it_stuck_or_speaking_stale_words(voice_extra, start, monkeypatch, seed):
    monkeypatch.setattr("mochiface.runtime.body_runner.LAST_RETRY_SECONDS", 0.05)
    parts, chance = Unreliable(seed), random.Random(seed)
    monkeypatch.setattr("mochiface.models.robot_models.ServerSlot", lambda *_: parts)
    monkeypatch.setattr("mochiface.voice.wake_listener.speech_detector", lambda: any)
    if seed % 2:
        parts.talk = parts.talk_aloud
    listening = {"hearing.listen": True, "hearing.pause_seconds": 0.2, "listening_seconds": 0.6}
    # The samples of these parts are their text, which a mode's voice would garble.
    plain = {"starter_sounds": False, "voice.styled": False}
    rig = start(QUICK | listening | plain, body=[], mode="hal", serve=True)
    rig.robot.attach(parts)
    try:
        for parts.number in range(1, 13):
            if chance.random() < 0.3:
                rig.robot.send("wake_word")
                parts.ended, answer = parts.number - 1, None
                parts.microphone.say(tone(250))
            else:
                answer = rig.asking(f"Ponder {parts.number}")
                rig.robot.send("blink")
                parts.ended = parts.number - 1
            upset = chance.choice([None, None, "cancel", "ask", "say", "picked_up"])
            rig.robot.wait(chance.choice([0, 0.01, 0.1, 0.3]))
            if upset in ("cancel", "say", "picked_up"):
                rig.robot.send(upset, **{"text": "Aside."} if upset == "say" else {})
                parts.ended = parts.number if upset == "cancel" else parts.ended
            if upset != "ask":
                rig.reach("idle")
                assert answer is None or answer.result(20)
        parts.is_reliable = True
        parts.over.set()

        def is_heard():
            rig.ask("Ponder 99")
            return 99 in parts.heard

        rig.edit({"thinking_seconds": 20, "talking_seconds": 10})
        until(is_heard)
        assert parts.stale == []
    finally:
        parts.over.set()
