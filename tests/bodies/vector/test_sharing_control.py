"""wire-pod and we share his one behaviour control, and must not cut each other short."""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from mochiface import MochifaceError
from mochiface.bodies.vector.body import VectorWithFace
from mochiface.bodies.vector.wirepod_timer import WirePodTimer
from mochiface.core.model.effects import Outcome
from mochiface.core.model.frames import Frame, Palette
from tests.bodies.vector.pod import Performance, asking, client_of, deltas
from tests.driving import Driver, until

SENTENCE = "The sky is blue because air scatters blue light more than red."


class Timeline:
    """A real character on a hand-driven clock, whose outcomes go to a timer."""

    def __init__(self, packs, mode="mochi"):
        self.driver, self.timer = Driver(packs, mode), WirePodTimer()
        self._is_wordless = bool(packs.library.modes[mode].speech)

    @property
    def now(self):
        return self.driver.now_ms / 1000

    def send(self, event, **fields):
        self.driver.post(event, **fields)
        self.wait(0)

    def wait(self, seconds):
        for effect in self.driver.wait(round(seconds * 1000)):
            if isinstance(effect, Outcome):
                self.timer.follow(effect, self.now, is_wordless=self._is_wordless)

    def reply(self, *sentences):
        self.send("activity", state="thinking")
        self.send("reply_ready")
        for sentence in sentences:
            self.send("sentence", text=sentence)
            self.send("audio_level", level=0.5)
            self.wait(0.5 + 0.06 * len(sentence))

    def seconds_left(self):
        return next(n / 10 for n in range(6000) if not self.timer.is_busy(self.now + n / 10))


@pytest.fixture
def timeline(packs):
    return Timeline(packs)


@pytest.mark.parametrize("count", [1, 3, 12])
def test_a_late_and_slow_speaker_is_waited_for(timeline, count):
    timeline.reply(*[SENTENCE] * count)
    timeline.send("audio_finished")
    # It starts 3 s late, pauses before each sentence and says 130 words a minute.
    finishes_at = 3 + count * (0.8 + len(SENTENCE.split()) * 60 / 130)
    assert finishes_at < timeline.now + timeline.seconds_left() < finishes_at + 4 + 1.5 * count


def test_numbers_are_given_the_time_that_they_take_to_say(timeline):
    timeline.reply("7,654,321.")
    timeline.send("audio_finished")
    assert timeline.now + timeline.seconds_left() > 3 + 14 * 60 / 130


@pytest.mark.parametrize("ending", ["cancel", "failed"])
def test_a_reply_that_we_abandon_is_still_being_spoken(timeline, ending):
    timeline.reply("Yes.")
    timeline.send(ending)
    assert 20 <= timeline.seconds_left() < 30


def test_a_reply_that_stalls_is_waited_for_but_not_for_ever(timeline):
    timeline.reply("Yes.")
    timeline.wait(8)
    assert timeline.timer.is_busy(timeline.now + 100)
    timeline.wait(3)
    assert timeline.seconds_left() <= 20


def test_a_wake_word_ends_the_reply(timeline):
    timeline.reply(*[SENTENCE] * 12)
    timeline.timer.wake_word_began(timeline.now)
    timeline.send("wake_word", own_ears=True)
    timeline.timer.wake_word_ended("", timeline.now)
    assert timeline.seconds_left() == pytest.approx(5, abs=0.1)


def test_after_i_have_a_question_he_listens_again(timeline):
    timeline.timer.wake_word_began(0)
    timeline.timer.wake_word_ended('{\n\t"type" : "knowledge_question"\n}', 0)
    assert timeline.seconds_left() > 9


@pytest.mark.parametrize(("was_woken", "waits"), [(True, True), (False, False)])
def test_the_apology_for_a_slow_answer_is_waited_for(timeline, was_woken, waits):
    if was_woken:
        timeline.timer.wake_word_began(0)
    timeline.send("activity", state="thinking")
    timeline.wait(30)
    assert (timeline.seconds_left() > 8) == waits


def test_the_animation_of_a_wordless_reply_is_waited_for(packs):
    timeline = Timeline(packs, "astromech")
    timeline.send("activity", state="thinking")
    timeline.send("reply_ready", text="Hello.")
    assert timeline.seconds_left() > 3


@pytest.mark.parametrize("fields", [{}, {"seconds": 600}])
def test_words_of_our_own_wait_for_nothing(timeline, fields):
    timeline.send("activity", state="thinking", **fields)
    timeline.send("reply_ready", text="Hello.")
    assert timeline.seconds_left() == 0
    timeline.send("sentence", text="Again.")
    timeline.send("audio_finished")
    assert timeline.seconds_left() == 0


@pytest.fixture
def clock(monkeypatch):
    """The time as the body tells it to its timer. It stands still until a test moves it."""
    clock = SimpleNamespace(now=time.monotonic())
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr("mochiface.bodies.vector.body.time", clock)
    monkeypatch.setattr("mochiface.bodies.vector.event_stream.time", clock)
    monkeypatch.setattr("mochiface.bodies.vector.actions._POSE_SECONDS", 0.02)
    return clock


def wake(vector, body):
    vector.emit(wake_word={"wake_word_begin": {}})
    until(lambda: "wake_word" in body.events)


def test_the_stand_in_catches_a_reply_that_is_cut_short(vector, connect, modes):
    body = connect(kind=VectorWithFace)
    vector.grants = False
    with vector.held_by_wire_pod():
        body.talk("Hi.", 0.5, lambda _: True)
        assert not vector.has_control
        body.wear(modes["hal"])
        body.show(Frame([], [], Palette()))
        until(lambda: vector.asked("DisplayFaceImageRGB"))
    causes = {rule.removeprefix("wire-pod's reply was cut short by ") for rule in vector.broken}
    assert causes == {"a release", "AppIntent", "DisplayFaceImageRGB"}
    body.close()
    vector.broken.clear()


def test_nothing_cuts_a_reply_that_outlasts_its_captions(vector, start, llm, clock):
    rig = start("vector", {"vector.stream_face": True}, brain=True)
    until(lambda: vector.streams)
    llm.replies = [["Blue."]]
    assert Performance(deltas(asking(client_of(rig.robot.url), "Which colour is the sky?"))).said
    with vector.held_by_wire_pod():
        until(lambda: rig.names("state")[-1:] == ["idle"])
        rig.robot.send("picked_up")
        until(lambda: rig.names("line"))
        rig.robot.mode = "hal"
        until(lambda: len(vector.asked("DisplayFaceImageRGB")) > 10)
        assert (vector.has_control, vector.asked("control")) == (True, [])
        assert vector.asked("AppIntent") == []
    clock.now += 10
    until(lambda: vector.asked("AppIntent"))
    until(lambda: vector.asked("DisplayFaceImageRGB")[-1].interrupt_running)


def test_gestures_wait_and_each_is_made_once(vector, body, clock):
    wake(vector, body)
    with vector.held_by_wire_pod():
        for name in ("go_quiet", "tilt_head", "go_quiet"):
            body.gesture(name)
        body.play(b"", 0.5, lambda _: True)
    assert vector.asked("control") == []
    clock.now += 20
    until(lambda: vector.asked("release") and vector.asked("AppIntent"))
    assert [len(vector.asked(name)) for name in ("SetHeadAngle", "AppIntent")] == [2, 1]


def test_words_wait_and_can_be_stopped_meanwhile(vector, body, clock):
    wake(vector, body)
    reports = []
    with ThreadPoolExecutor() as pool:
        with vector.held_by_wire_pod():
            body.talk("Never mind.", 0.5, lambda _: False)
            talking = pool.submit(body.talk, "Hi.", 0.5, lambda ms: reports.append(ms) or True)
            until(lambda: len(reports) > 10)
        clock.now += 20
        talking.result(10)
    assert [request.text for request in vector.asked("SayText")] == ["Hi."]


def test_control_is_given_back_before_wire_pod_wants_it(vector, body):
    vector.stalled = True
    with ThreadPoolExecutor() as pool:
        talking = pool.submit(body.talk, "Hi.", 0.5, lambda _: True)
        until(lambda: vector.asked("SayText"))
        wake(vector, body)
        with pytest.raises(MochifaceError, match="busy"):
            talking.result(5)
    assert not vector.has_control
