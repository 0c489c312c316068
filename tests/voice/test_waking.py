"""Talking to a whole robot in a simulated room. Piper plays everyone's part."""

import pytest

from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.models.robot_models import RobotModels
from mochiface.packs.library import load_packs
from mochiface.packs.sounds import load_samples
from mochiface.testing import Simulation
from mochiface.voice.addressing import hints
from mochiface.voice.speech_detector import has_speech
from mochiface.voice.wake_word import WakeWord
from tests.driving import until
from tests.voice.room import Room

pytestmark = pytest.mark.timeout(1800)

STORY = (
    "Once there was a little boat, and all day long it sailed around and around the old harbour."
)


@pytest.fixture
def talk(start, wyoming, spoken, monkeypatch):
    """Starts a robot with a hearing server. Both of its recognisers hear what was last `said`."""

    def begin(settings=None, mode="hal", **room_options):
        room = Room(**room_options)
        usual = {"hearing.listen": True, "hearing.wake_word": "name", "llm.lines": False}
        rig = start(usual | (settings or {}), body=room, mode=mode)
        rig.room, rig.recognised, rig.chance = room, [], None

        async def transcribe_here(samples, language, hint):
            rig.recognised.append(samples)
            return wyoming.transcript

        async def chance_of_name(samples, language, hint, before, name):
            return float(name in wyoming.transcript) if rig.chance is None else rig.chance

        def say(text, quiet_ms=900):
            wyoming.transcript = text
            room.wait(room.say(spoken(text), 0.5) - room.now_ms + quiet_ms)

        def tell_story():
            rig.robot.say(STORY, audio=wav_bytes(2 * spoken(STORY)))
            assert room.wait_for(lambda: room.is_playing)

        rig.brain.models.transcribe_here, rig.say, rig.tell_story = transcribe_here, say, tell_story
        rig.brain.models.chance_of_name = chance_of_name
        rig.comes_to = lambda state: room.wait_for(lambda: rig.robot.state == state, 15_000)
        rig.has_answered = lambda n=1: room.wait_for(lambda: len(rig.fields("audio_finished")) >= n)
        room.follow_robot(rig.robot)
        until(lambda: rig.brain.hearing.is_open)
        return rig

    monkeypatch.setattr(RobotModels, "can_spot_name", True)
    return begin


def questions(rig):
    return [fields["text"] for fields in rig.fields("ask")]


def test_a_real_recogniser_hears_the_name_and_the_question(real_models, start, clearly):
    room, local = Room(noise=0.0005), {"hearing.url": None, "hearing.model": "openai/whisper-tiny"}
    rig = start(local | {"hearing.listen": True, "name": "Juniper"}, body=room)
    room.follow_robot(rig.robot)
    until(lambda: rig.brain.status()["wakes_to"] == ["Juniper", "Hey Jarvis"], 90)

    def is_answered():
        room.wait(room.say(clearly("Juniper, what time is it?"), 0.8) - room.now_ms + 1500)
        return room.wait_for(lambda: rig.fields("ask"), 3000)

    assert any(is_answered() for _ in range(3))
    assert questions(rig)[0].lower().startswith("what time")


@pytest.mark.parametrize(
    ("name", "other"), [("Juniper", "Jennifer"), ("Marcle", "Michael"), ("Zorblax", "Relax")]
)
@pytest.mark.parametrize("before", ["", "Hey"])
def test_the_chance_of_a_name_is_high_only_where_it_was_said(smallest, spoken, name, other, before):
    sounds = (spoken(f"{before} {word}, can you come here?".strip()) for word in (name, other))
    hint = hints(name, "en")[1]
    said, unsaid = (smallest.chance_of_name(each, hint, before, name) for each in sounds)
    assert said > 0.5 > unsaid


def test_a_word_that_is_nothing_like_the_name_has_almost_no_chance(smallest, spoken):
    hint = hints("Max", "en")[1]
    said, other = (spoken(f"{word}, can you come here?") for word in ("Max", "Jennifer"))
    assert smallest.chance_of_name(said, hint, "", "Max") > 0.25
    assert smallest.chance_of_name(other, hint, "", "Max") < 0.05


def test_a_name_scores_the_same_just_after_its_sound_was_transcribed(smallest, spoken):
    pcm, (ready, wary) = spoken("Jennifer, hello."), hints("Juniper", "en")
    alone = smallest.chance_of_name(pcm, wary, "", "Juniper")
    for transcribed in (pcm, spoken("Juniper, hello.")):
        smallest.transcribe_here(transcribed, ready)
        assert smallest.chance_of_name(pcm, wary, "", "Juniper") == alone


def test_a_hint_alone_would_make_its_name_of_another(smallest, spoken):
    pcm, hint = spoken("Jennifer, can you come here?"), hints("Juniper", "en")[0]
    assert smallest.transcribe_here(pcm, hint).startswith("Juniper")


@pytest.mark.parametrize(
    ("name", "written", "too_little", "enough"),
    [
        ("Pip", "Okay.", 0.3, 0.5),
        ("Pip", "Pip.", 0.3, 0.5),
        ("Juniper", "June burr.", 0.5, 0.7),
        ("Pip", "Pip, what time is it?", 0.05, 0.2),
        ("Pip", "Hey kids, what time is it?", 0.05, 0.2),
        ("Pip", "Pip, have you seen my keys?", 0.4, 0.55),
        ("Juniper", "Juniper, come here.", 0.55, 0.7),
        ("Juniper", "Juniper, I am home.", 0.55, 0.7),
    ],
)
def test_the_less_it_is_like_talk_to_a_robot_the_surer_the_name_must_be(
    talk, name, written, too_little, enough
):
    rig = talk({"name": name})
    rig.chance = too_little
    rig.say(written, quiet_ms=2000)
    assert (bool(rig.recognised), rig.names("state")) == (True, [])
    rig.chance = enough
    rig.say(written)
    assert rig.names("state")


@pytest.mark.parametrize(
    ("quiet_ms", "then", "wakes"),
    [
        (200, "What time is it?", True),
        (900, "What time is it?", True),
        (2000, "What time is it?", False),
        (200, "Why is the sky blue?", False),
        (200, "It was a long day.", False),
    ],
)
def test_a_name_in_doubt_is_a_call_if_a_skill_is_asked_for_next(talk, quiet_ms, then, wakes):
    rig = talk()
    rig.chance = 0.3
    rig.say("Nochi.", quiet_ms)
    assert (bool(rig.recognised), rig.names("state")) == (True, [])
    rig.chance = 0
    rig.say(then)
    assert bool(rig.names("state")) == wakes


def test_a_name_that_was_nearly_sure_is_a_call_if_any_question_follows(talk):
    rig = talk()
    rig.chance = 0.55
    rig.say("Nochi.", 200)
    assert rig.names("state") == []
    rig.chance = 0
    rig.say("Why is the sky blue?")
    assert rig.names("state")


@pytest.mark.parametrize(("name", "text"), [("Juniper", "June is warm."), ("Max", "Max is here.")])
def test_talk_that_only_mentions_it_is_no_call_however_sure_the_name(talk, name, text):
    rig = talk({"name": name})
    rig.chance = 0.9
    rig.say(text)
    assert (bool(rig.recognised), rig.names("state")) == (True, [])


def test_told_to_cancel_everything_as_it_talks_it_says_that_its_timer_runs_on(talk):
    rig = talk(echo=0, cancels_echo=True)
    rig.asking("Set a timer for ten minutes.")
    assert rig.has_answered()
    rig.tell_story()
    rig.say("Cancel everything.")
    assert rig.room.wait_for(lambda: "cancelled nothing" in rig.brain.skills.last_said)


def test_only_talk_that_is_for_it_goes_to_the_server_and_silence_costs_nothing(talk, wyoming):
    rig = talk()
    rig.room.wait(5000)
    assert rig.recognised == []
    rig.say("Mochi is on the desk over there.")
    assert (bool(rig.recognised), wyoming.heard, rig.names("state")) == (True, [], [])
    rig.say("Mochi why is the sky blue?")
    assert rig.has_answered()
    assert (questions(rig), rig.names("sound")) == (["Why is the sky blue?"], [])


def test_its_name_and_a_pause_get_a_chime_and_then_the_question_is_heard(talk):
    rig = talk({"name": "Juniper"})
    rig.say("Juniper.")
    assert (rig.robot.state, rig.names("sound")) == ("listening", ["mochi/wake"])
    rig.say("Why is the sky blue?")
    assert rig.has_answered()
    assert questions(rig) == ["Why is the sky blue?"]


def test_a_wake_word_that_the_user_chose_is_all_that_it_wakes_to(talk):
    rig = talk({"hearing.wake_word": "alexa"})
    rig.say("Mochi, what time is it?")
    assert (rig.recognised, rig.names("state")) == ([], [])
    assert rig.brain.status()["wakes_to"] == ["Alexa"]


def test_the_end_of_a_wake_word_is_no_question(talk, wyoming, spoken, monkeypatch):
    found = []
    monkeypatch.setattr(WakeWord, "is_in", lambda *_: found and found.pop())
    rig = talk({"hearing.wake_word": "hey_jarvis"})
    rig.room.wait(rig.room.say(spoken("Hey Jarvis.")) - rig.room.now_ms - 150)
    found.append(True)
    rig.room.wait(1500)
    assert (rig.robot.state, wyoming.heard) == ("listening", [])


@pytest.mark.parametrize(
    ("wake_word", "words", "wakes"),
    [
        ("auto", "Can we drop this?", False),
        ("auto", "Hey Jervis.", True),
        ("auto", "", True),
        ("hey_jarvis", "Can we drop this?", True),
    ],
)
def test_a_recogniser_that_listens_anyway_checks_the_wake_word(
    talk, wyoming, spoken, monkeypatch, wake_word, words, wakes
):
    found, wyoming.transcript = [], words
    monkeypatch.setattr(WakeWord, "is_in", lambda *_: found and found.pop())
    rig = talk({"hearing.wake_word": wake_word})
    rig.room.wait(rig.room.say(spoken("Can we drop this?")) - rig.room.now_ms - 150)
    found.append(True)
    assert rig.room.wait_for(lambda: rig.robot.state == "listening", 3000) == wakes
    if not wakes:
        assert wyoming.heard == []
        rig.say("Mochi why is the sky blue?")
        assert rig.has_answered()
        assert questions(rig)[0] == "Why is the sky blue?"


@pytest.mark.parametrize(("chance", "is_denied"), [(0.9, False), (0.1, True)])
def test_a_wake_word_that_only_the_hint_made_is_denied(talk, chance, is_denied):
    async def transcribe_here(samples, language, hint):
        return "Hey Jarvis." if hint else "Hey, drop this."

    rig = talk()
    rig.chance, rig.brain.models.transcribe_here = chance, transcribe_here
    denial = rig.brain.hearing.spotter.denies("Hey Jarvis", bytes(32_000))
    assert rig.runtime.tasks.run(denial) == is_denied


@pytest.mark.parametrize("silence_seconds", [0, 2])
def test_a_word_under_the_chime_is_heard(talk, write, silence_seconds):
    chime = load_samples(load_packs().library.sounds["mochi/wake"][0])
    write("sounds/mochi/wake.wav", wav_bytes(chime + bytes(32_000 * silence_seconds)))
    rig = talk(mode="mochi")
    rig.robot.send("wake_word")
    assert rig.room.wait_for(lambda: rig.room.is_playing)
    rig.say("Stop.")
    assert rig.room.wait_for(lambda: rig.fields("cancel"))
    assert questions(rig) == ["Stop."]


@pytest.mark.parametrize("mode", load_packs().library.modes)
def test_every_mode_shows_and_sounds_that_it_listens(voice_extra, mode):
    robot = Simulation(mode=mode)
    robot.wait(0.6)
    resting = robot.image().tobytes()
    robot.send("wake_word")
    robot.wait(0.6)
    assert robot.image().tobytes() != resting
    [cue] = [record["name"] for record in robot.log if record["kind"] == "sound"]
    assert not any(has_speech(load_samples(take)) for take in load_packs().library.sounds[cue])


def test_a_follow_up_needs_no_name_and_silence_ends_it_quietly(talk, wyoming):
    rig = talk({"hearing.follow_up_seconds": 3})
    rig.say("Mochi why is the sky blue?", 0)
    assert rig.has_answered()
    assert rig.comes_to("listening")
    rig.say("And why is the grass green?", 0)
    assert rig.has_answered(2)
    assert rig.room.wait_for(lambda: rig.fields("timeout"))
    heard = len(wyoming.heard)
    rig.say("That was interesting.")
    assert (len(questions(rig)), len(wyoming.heard), rig.robot.state) == (2, heard, "idle")
    assert (rig.names("sound"), rig.warnings) == ([], "")


def test_it_listens_after_its_own_question_but_not_after_a_typed_one(talk):
    rig = talk()
    rig.asking("Why is the sky blue?")
    assert rig.has_answered()
    rig.room.wait(300)
    assert "listening" not in rig.names("state")
    rig.asking("Set a timer.")
    assert rig.comes_to("listening")
    rig.say("Ten minutes.")
    assert rig.has_answered(3)
    assert rig.brain.skills.context.last_request.arguments["seconds"] == 600


def test_a_program_asks_aloud_and_gets_the_words(talk, llm):
    rig = talk()
    conversation, tasks = rig.robot._conversation, rig.runtime.tasks
    asked = tasks.submit(conversation.ask_aloud("Shall I go on?"))
    assert rig.comes_to("listening")
    rig.say("Yes, please do.")
    assert rig.room.wait_for(asked.done)
    assert (asked.result(), llm.requests) == ("Yes, please do.", [])
    unanswered = tasks.submit(conversation.ask_aloud("Are you there?", 0.3))
    assert rig.room.wait_for(unanswered.done)
    assert unanswered.result() == ""
    cut_short = tasks.submit(conversation.ask_aloud("Well?"))
    assert rig.comes_to("listening")
    rig.robot.send("cancel")
    with pytest.raises(MochifaceError, match="interrupted"):
        cut_short.result(20)


@pytest.mark.parametrize("room", [{}, {"echo": 0}, {"echo": 0, "cancels_echo": True}])
def test_a_cough_costs_it_a_moment_and_stop_silences_it(talk, room):
    rig = talk(**room)
    rig.tell_story()
    rig.room.wait(2500)
    assert (rig.recognised, rig.room.cuts) == ([], 0)
    rig.chance = 1
    rig.say("Ahem, ahem.", 0)
    assert rig.room.wait_for(lambda: rig.room.is_playing)
    rig.room.wait(3000)
    assert (rig.robot.state, rig.room.cuts) == ("talking", 1)
    rig.say("Mochi, stop.", 0)
    ended_ms = rig.room.now_ms
    assert rig.comes_to("idle")
    assert rig.room.sounded_ms < ended_ms + 500
    assert rig.fields("audio_finished") == []


def test_silence_at_the_start_of_its_own_sound_earns_no_trust(talk):
    rig = talk()
    rig.robot.say("A long breath.", audio=wav_bytes(bytes(96_000)))
    assert rig.room.wait_for(lambda: rig.room.is_playing)
    rig.room.wait(2500)
    assert not rig.brain.hearing.listener.waking.reader.trust.is_trusted


def test_it_is_deaf_while_it_talks_where_its_echo_cannot_be_cancelled(talk, wyoming):
    rig = talk(is_garbled=True)
    wyoming.transcript = "Mochi, why is the sky blue?"
    rig.tell_story()
    assert rig.has_answered()
    assert (rig.names("state"), rig.recognised, rig.room.cuts) == (["talking", "idle"], [], 0)


def test_a_command_that_goes_on_after_a_pause_is_heard_whole(talk, wyoming):
    rig = talk(echo=0, cancels_echo=True)
    rig.robot.send("wake_word", quiet=True)
    rig.say("Set a timer for ten minutes.", 500)
    rig.say("And thirty seconds.", 0)
    wyoming.transcript = "Set a timer for ten minutes and thirty seconds."
    assert rig.has_answered()
    assert questions(rig) == [wyoming.transcript]


def test_an_early_answer_gives_way_to_the_rest_of_the_question(talk, wyoming, spoken):
    rig = talk({"hearing.pause_seconds": 5}, echo=0, cancels_echo=True)
    rig.robot.send("wake_word", quiet=True)
    rig.say("What is seven times six?", 0)
    assert rig.room.wait_for(lambda: questions(rig), 4000)
    rig.say("Plus one.", 0)
    wyoming.transcript = "What is seven times six plus one?"
    assert rig.room.wait_for(lambda: "43" in rig.captions[-1])
    assert len(wyoming.heard[-1]) > len(spoken("What is seven times six?") + spoken("Plus one."))


def test_a_question_is_heard_if_the_microphone_opens_just_after_listening_began(talk):
    rig = talk()
    rig.brain.listen(False)
    assert rig.robot.send("wake_word", quiet=True).accepted
    rig.settle()
    rig.brain.listen(True)
    until(lambda: rig.brain.hearing.is_open)
    rig.say("Why is the sky blue?")
    assert rig.room.wait_for(lambda: questions(rig) == ["Why is the sky blue?"])


@pytest.mark.parametrize("echo", [1, 4])
def test_stop_alone_ends_a_ringing_timer(talk, echo):
    rig = talk(echo=echo)
    rig.say("Stop.")
    assert rig.fields("cancel") == []
    rig.asking("Set a timer for one second.")
    assert rig.room.wait_for(lambda: "ring/timer" in rig.names("sound"), 600_000)
    rig.say("Stop.")
    assert rig.room.wait_for(lambda: not rig.runtime.snapshot().notes)
    assert rig.fields("cancel")


def test_a_body_that_wakes_itself_gets_no_spotting_or_follow_up(talk, monkeypatch):
    monkeypatch.setattr(Room, "wakes_itself", True, raising=False)
    monkeypatch.setattr("mochiface.voice.echo.EchoCanceller", None)
    rig = talk({"hearing.wake_word": "no_such_word"})
    rig.say("Mochi, hello.")
    rig.robot._conversation.listen(quiet=True).result()
    rig.say("Why is the sky blue?")
    assert rig.has_answered()
    rig.room.wait(300)
    assert (rig.recognised, rig.robot.state, rig.warnings) == ([], "idle", "")
