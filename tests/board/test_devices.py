"""The panel, the touch pin and the amplifier."""

import random

import numpy as np
import pytest

from mochiface.bodies.contacts import Touch
from mochiface.packs.sounds import load_samples
from tests.board.rig import START, on_cpython

# Prints the senses, which the trace shows only through their effects.
EAVESDROP = (0, "board.controller.touch._post = lambda name: board.console.note(name, kind='test')")


def senses(run):
    return [r["name"] for r in run.records if r["name"] in ("touched", "stroked")]


def test_a_lost_display_is_reported_once_and_drawn_whole_when_it_returns(rig, packs):
    plug = "machine.I2C.plugged = {}".format
    plan = [(0, plug(False)), (7000, plug(True)), (12_000, plug(False)), (20_000, plug(True))]
    run = rig.run([START], 25_000, plan)

    news = [r["kind"] for r in run.records if r["name"] == "display"]
    assert news == ["error", "board", "error", "board"]
    assert 7000 <= run.pictures[0][0] < 9100
    expected = on_cpython(packs, "cat", [], 25_000)[1]
    for at_ms, picture in run.pictures:
        assert picture == [each for due_ms, each in expected if due_ms <= at_ms][-1]
    assert run.pictures[-1][0] > 20_000


@pytest.mark.parametrize("kind", ["pad", "button"])
def test_presses_mean_what_they_mean_on_a_pi_also_as_the_ticks_wrap(rig, kind):
    rig.configure(TOUCH_KIND=kind)
    chance, at_ms, plan, expected = random.Random(4), 100, [EAVESDROP], []
    pi = Touch(expected.append, bounce_seconds=30 / 1000, stroke_seconds=0.6)
    for index in range(400):
        is_down = index % 2 == 0
        while pi.due <= at_ms / 1000:
            pi.advance(pi.due)
        pi.change(is_down, at_ms / 1000)
        plan.append((at_ms, f"machine.pins[4].drive({int(is_down == (kind == 'pad'))})"))
        at_ms += chance.choice((7, 13, 151, 251, 907, 3301))
    pi.advance(at_ms / 1000 + 1)
    assert senses(rig.run([], at_ms + 1000, plan, first_tick=2**30 - 50_000)) == expected
    assert min(expected.count("touched"), expected.count("stroked")) > 20


@pytest.mark.parametrize("touched", [0, 200, 1500])
def test_foil_is_felt_whichever_way_the_chip_counts(rig, touched):
    rig.configure(TOUCH_KIND="bare")
    readings = [(500, 570), (1000, touched), (1200, 600), (3000, touched), (4000, 600)]
    plan = [(at_ms, f"machine.TouchPad.reading = {value}") for at_ms, value in readings]
    assert senses(rig.run([], 5000, [EAVESDROP, *plan])) == ["touched", "stroked"]


@pytest.mark.parametrize(("wrong", "until_ms", "strokes"), [(4_194_303, 100, 0), (200, 2000, 15)])
def test_foil_that_starts_wrong_is_not_stroked_for_ever(rig, wrong, until_ms, strokes):
    """The sensor's first readings can be nonsense, and a hand can be on it at power-on."""
    rig.configure(TOUCH_KIND="bare")
    with (rig.folder / "config.py").open("a") as config:
        config.write(f"import machine\nmachine.TouchPad.reading = {wrong}\n")
    readings = [(until_ms, 600), (50_000, 200), (50_200, 600)]
    plan = [(at_ms, f"machine.TouchPad.reading = {value}") for at_ms, value in readings]
    assert senses(rig.run([], 60_000, [EAVESDROP, *plan])) == ["stroked"] * strokes + ["touched"]


@pytest.fixture
def loud(rig):
    rig.configure(AMPLIFIER_PINS=(26, 25, 27))
    return lambda lines, until_ms, plan=(): rig.run(
        lines, until_ms, [*plan, (until_ms - 100, STOP)]
    )


STOP = "board.controller.amplifier.stop()"


def test_a_stroke_plays_the_whole_purr_at_the_volume_and_the_face_goes_on(loud, packs):
    plan = [(0, "machine.pins[4].drive(1)"), (800, "machine.pins[4].drive(0)")]
    run = loud([START, (0, "settings", {"volume": 0.3})], 5000, plan)

    (record,) = [record for record in run.trace if record["kind"] == "sound"]
    (take,) = [take for take in packs.library.sounds["cat/purr"] if take.name == record["take"]]
    wanted = np.frombuffer(load_samples(take), "<i2") * 0.3
    assert np.abs(np.frombuffer(run.sound, "<i2") - wanted).max() < 3
    events = [(record["at_ms"], "stroked", {})]
    assert run.pictures == on_cpython(packs, "cat", events, 5000)[1]


def test_cancel_cuts_a_sound_and_what_the_driver_holds(loud):
    run = loud([(0, "play", {"name": "purr"}), (495, "cancel", {})], 4000)
    (closing,) = [record for record in run.records if record["name"] == "deinit"]
    assert closing["held"] > 0
    assert len(run.sound) - closing["held"] == 495 * 32


@pytest.mark.parametrize("quiet", [{"mute": True}, {"volume": 0}])
def test_silence_is_kept(loud, quiet):
    assert loud([(0, "settings", quiet), (10, "play", {"name": "purr"})], 1000).sound == b""


def test_a_failing_amplifier_is_reported_once_and_tried_again(loud):
    lines = [(at_ms, "play", {"name": "mew"}) for at_ms in (100, 1100, 2100)]
    run = loud(lines, 4000, [(0, "machine.I2S.works = False"), (2000, "machine.I2S.works = True")])
    assert [error["name"] for error in run.errors] == ["amplifier"]
    assert len(run.sound) // 32 == pytest.approx(run.trace[-1]["duration_ms"], abs=1)
