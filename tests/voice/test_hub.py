"""Several robots in one program, and bodies that come and go."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from mochiface import Hub, MochifaceError
from tests.driving import until
from tests.voice.rig import Loudspeaker, Microphone, Rig, gate

pytestmark = pytest.mark.timeout(1800)

QUESTIONS = {
    "What is the capital of France?": "Paris",
    "What is the capital of Japan?": "Tokyo",
    "What is the capital of Italy?": "Rome",
}


def test_three_robots_converse_at_once_on_one_set_of_models(real_models, clearly, tmp_path):
    import psutil

    takes, others = [clearly(text) for text in QUESTIONS], set(psutil.Process().children())
    settings = real_models | {"hearing.listen": True, "llm.lines": False, "thinking_seconds": 300}
    with Hub() as hub:
        rigs = [Rig(tmp_path / n, settings, make=partial(hub.add, n), mode="hal") for n in "abc"]
        for rig in rigs:
            rig.microphone = Microphone()
            rig.robot.attach(rig.microphone)
        for rig in rigs:
            until(
                lambda rig=rig: {s.state for s in rig.brain.models.slots.values()} == {"ready"}, 90
            )
            until(lambda rig=rig: rig.microphone.is_recording)
        for rig, take in zip(rigs, takes, strict=True):
            rig.robot.send("wake_word")
            rig.microphone.say(take)
        assert {rig.robot.state for rig in rigs} == {"listening"}
        for rig, city in zip(rigs, QUESTIONS.values(), strict=True):
            until(lambda rig=rig: rig.fields("audio_finished"), 300)
            assert (city in " ".join(rig.captions), bool(rig.speaker.clips)) == (True, True)
        workers = set(psutil.Process().children()) - others
        assert len(workers) == len(real_models)

        rigs[0].robot.close()
        assert list(hub.robots) == ["b", "c"]
        assert rigs[1].ask("What do cows eat?").reply
        assert set(psutil.Process().children()) - others == workers
    assert not any(worker.is_running() for worker in workers)


def test_each_further_idle_robot_costs_under_15_mb(real_models, silent_home):
    program = """
import json, sys, psutil
from mochiface import Hub
from mochiface.runtime.settings import save_settings
from mochiface.packs.home import home_folder
from tests.driving import until
from tests.voice.rig import Microphone

save_settings(home_folder(), json.loads(sys.argv[1]) | {"hearing.listen": True, "llm.lines": False})
with Hub() as hub:
    for name in "abcde":
        robot = hub.add(name, body=Microphone(), brain=True)
        until(lambda: {slot.state for slot in robot.brain.models.slots.values()} == {"ready"}, 90)
        until(lambda: robot.brain.status()["microphone_open"])
        robot.brain.understand("How loud are you?")
        print(psutil.Process().memory_info().rss, len(psutil.Process().children()))
"""
    command = [sys.executable, "-c", program, json.dumps(real_models)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    sizes, workers = zip(*(map(int, line.split()) for line in lines), strict=True)
    assert (sizes[-1] - sizes[0]) / 4 < 15e6
    assert set(workers) == {len(real_models)}


def test_each_robot_has_its_own_home_and_name(tmp_path, write, silent_home):
    write("modes/owl/mode.json", {"name": "owl"})
    with Hub() as hub:
        owl = hub.add("owl", body=[], mode="owl")
        with pytest.raises(MochifaceError, match="owl"):
            hub.add("other", body=[], mode="owl", home=tmp_path / "other")
        with pytest.raises(MochifaceError, match="already"):
            hub.add("owl", body=[])
        assert dict(hub.robots) == {"owl": owl}
    assert (owl.is_closed, dict(hub.robots)) == (True, {})
    with pytest.raises(MochifaceError, match="closed"):
        hub.add("late", body=[])


def test_closing_one_robot_ends_the_answer_that_a_program_is_waiting_for(start, llm):
    llm.replies = [["One. Two", never := gate(), "."]]
    with Hub() as hub, ThreadPoolExecutor() as thread:
        rig = start({"llm.lines": False}, make=partial(hub.add, "a"))
        answer = rig.brain.answer("Why is the sky blue?")
        assert next(answer).text == "One."
        waiting = thread.submit(next, answer)
        rig.robot.close()
        try:
            assert "closed" in str(waiting.exception(5))
        finally:
            never.set()
        with pytest.raises(MochifaceError, match="closed"):
            next(rig.brain.answer("Set a timer for ten minutes."))


@pytest.mark.parametrize("call", ["robot.close()", "hub.close()", "robot.say('Bye.')"])
def test_a_signal_handler_may_interrupt_any_call(silent_home, call):
    program = f"""
import signal
from mochiface import Hub

with Hub() as hub:
    robot, _ = (hub.add(name, body=[]) for name in "ab")
    signal.signal(signal.SIGTERM, lambda *_: {call})
    robot._loop.wait_until(lambda: not signal.raise_signal(signal.SIGTERM))
    print(robot.is_closed, robot.state)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    expected = [b"False", b"talking"] if "say" in call else [b"True", b"idle"]
    assert (done.stdout.split(), done.stderr) == (expected, b"")


def test_bodies_come_and_go_while_it_runs(start):
    rig, second = start({"speaker.device": "none"}), Loudspeaker()
    rig.robot.attach(second)
    with pytest.raises(MochifaceError, match="attached already"):
        rig.robot.attach(second)
    rig.robot.detach(rig.speaker)
    until(lambda: rig.runtime.bodies.speaker())
    rig.robot.say("Hello.", wait=True)
    assert (len(rig.speaker.clips), len(second.clips)) == (0, 1)
    rig.robot.detach(second)
    with pytest.raises(MochifaceError, match="not attached"):
        rig.robot.detach(second)
    rig.robot.say("Hi.", wait=True)
    assert (rig.robot.state, len(second.clips), rig.warnings) == ("idle", 1, "")


def test_a_speaker_that_is_detached_in_mid_sound_stops_before_it_is_closed(start):
    rig, when_closed = start({"speaker.device": "none"}), []
    rig.speaker.hold, rig.speaker.close = True, lambda: when_closed.append(rig.speaker.playing)
    rig.robot.say("Hello.")
    until(lambda: rig.speaker.playing)
    rig.robot.detach(rig.speaker)
    assert when_closed == [False]
    rig.reach("idle")
    assert rig.warnings == ""


def test_a_body_records_only_while_listening_is_on_and_it_is_attached(voice_extra, start):
    rig, first, second = start(), Microphone(), Microphone()
    rig.robot.attach(first)
    rig.robot.attach(second)
    rig.ask("Hello?")
    assert not first.is_recording
    rig.brain.listen(True)
    until(lambda: first.is_recording)
    rig.robot.detach(first)
    assert not first.hear(bytes(1000))
    until(lambda: second.is_recording and not first.is_recording)
    rig.brain.listen(False)
    until(lambda: not second.is_recording)
