import json

import pytest

from mochiface import MochifaceError
from tests.driving import until
from tests.voice.rig import Loudspeaker, gate
from tests.voice.servers import free_port


def test_each_sentence_shows_its_feeling_and_words_while_it_is_heard(start, llm):
    rig, seen = start(), []
    play = rig.speaker.play

    def watch(*arguments):
        rig.robot.send("blink")
        seen.append((rig.runtime.loop.engine.character.face.caption, rig.names("expression")[-1]))
        play(*arguments)

    rig.speaker.play = watch
    llm.replies = [["[happy] Hel", "lo! I am so sor", "ry. **What** now?"]]
    assert rig.ask("Hi").reply == "Hello! I am so sorry. What now?"
    assert seen == [("Hello!", "happy"), ("I am so sorry.", "sad"), ("What now?", "curious")]
    assert rig.names("state") == ["thinking", "talking", "idle"]
    assert all(fields["session"] == 1 for fields in rig.fields("audio_level", "sentence"))


def test_it_speaks_before_the_model_has_finished_and_waits_for_the_rest(start, llm):
    rig, more = start({"talking_seconds": 0.2}), gate()
    llm.replies = [["One. ", more, "Two."]]
    answer = rig.asking("Count")
    until(lambda: rig.speaker.clips)
    until(lambda: not rig.speaker.playing)
    rig.robot.wait(0.6)
    assert rig.robot.state == "talking"
    more.set()
    assert answer.result(20).reply == "One. Two."
    rig.reach("idle")
    assert len(rig.speaker.clips) == 2


def test_it_thinks_until_slow_speech_starts_and_talks_only_until_it_ends(start, wyoming):
    rig = start()
    wyoming.gate.clear()
    rig.speaker.hold = True
    rig.asking("Hello?")
    until(lambda: wyoming.said)
    assert rig.robot.send("blink").state == "thinking"
    wyoming.gate.set()
    until(lambda: any(fields["level"] > 0.5 for fields in rig.fields("audio_level")))
    assert rig.robot.state == "talking"
    rig.speaker.hold = False
    rig.reach("idle")
    assert not rig.speaker.playing
    assert rig.outcomes[-1].event.name == "audio_finished"


@pytest.mark.parametrize("event", ["touched", "cancel"])
def test_a_touch_or_cancel_stops_the_speech_and_the_generation(start, llm, event):
    rig = start()
    rig.speaker.hold = True
    llm.replies = [["One. Two. ", gate()]]
    answer = rig.asking("Count")
    until(lambda: rig.speaker.playing)
    assert rig.robot.send(event).state == "idle"
    until(lambda: llm.hung_up and rig.speaker.cut)
    assert answer.result(20).problem == "It was interrupted."
    rig.speaker.hold = False
    rig.ask("Again")
    assert rig.captions == ["One.", "Fine."]


@pytest.mark.parametrize("waiting_for", ["model", "voice"])
def test_a_stop_before_the_first_audio_is_not_forgotten(start, llm, wyoming, waiting_for):
    rig, late = start(), gate()
    llm.replies = [[late, "Too late."] if waiting_for == "model" else ["Too late."]]
    wyoming.gate.clear()
    answer = rig.asking("Hello?")
    until(lambda: llm.requests if waiting_for == "model" else wyoming.said)
    rig.robot.send("cancel")
    late.set()
    wyoming.gate.set()
    assert answer.result(20).problem == "It was cancelled."
    rig.ask("Again")
    assert (rig.captions, len(rig.speaker.clips)) == (["Fine."], 1)


def test_the_old_answer_never_plays_after_a_new_question(start, llm, wyoming):
    rig = start()
    llm.replies = [[gate(), "Old."], ["New."]]
    old = rig.asking("First?")
    until(lambda: llm.requests)
    assert rig.ask("Second?").reply == "New."
    assert "newer" in old.result(20).problem
    until(lambda: llm.hung_up)
    assert wyoming.said == ["New."]


def test_a_model_that_takes_too_long_is_given_up_on(start, llm):
    rig = start({"thinking_seconds": 0.5})
    llm.usual = [gate()]
    assert rig.ask("Hello?").problem == "No answer came in time."
    assert "took too long" in rig.warnings


def test_the_persona_follows_the_mode_and_a_switch_clears_the_memory(start, llm, packs):
    rig = start()
    rig.ask("I like owls.")
    rig.ask("Guess why.")
    assert [m["content"] for m in llm.requests[1]["messages"][1:]] == [
        "I like owls.",
        "Fine.",
        "Guess why.",
    ]
    rig.robot.mode = "marvin"
    rig.ask("And now?")
    system, question = llm.requests[2]["messages"]
    assert packs.library.modes["marvin"].persona in system["content"]
    assert question["content"] == "And now?"


def test_a_server_is_told_a_memory_only_when_it_matters_and_never_once_it_is_forgotten(start, llm):
    rig = start()
    rig.ask("Remember that my parrot is called Biscuit")
    rig.ask("Why is the sky blue?")
    assert "Biscuit" not in str(llm.requests)
    llm.replies = [["Biscuit would like grapes."]]
    rig.ask("Suggest a treat for a parrot like mine")
    assert "Biscuit" in llm.requests[-1]["messages"][0]["content"]
    rig.ask("Forget that my parrot is called Biscuit")
    rig.ask("Suggest a treat for a parrot like mine")
    assert "Biscuit" not in str(llm.requests[-1])


def test_a_mode_chooses_its_voice_and_the_users_choice_wins(start, wyoming, write):
    write("modes/owl/mode.json", {"name": "owl", "voice": "hoot"})
    rig = start()
    rig.ask("Be an owl")
    rig.edit({"voice.model": "mine"})
    rig.robot.say("Hello", wait=True)
    assert wyoming.voices == ["hoot", "mine"]


@pytest.mark.parametrize("mode", ["wall-e", "astromech"])
def test_a_wordless_mode_answers_in_sounds_that_fit(start, llm, wyoming, packs, mode):
    rig = start(mode=mode)
    llm.replies = [["[sad] No."], ["[sad] It has gone. It was the best one that I had."]]
    rig.asking("Is it there?")
    until(lambda: rig.names("sound"))
    assert rig.names("sound")[0] == f"{mode}/{packs.library.modes[mode].speech['sad']}"
    rig.reach("idle")
    short = len(rig.names("sound"))
    rig.asking("Where?")
    until(lambda: len(rig.names("sound")) > 2 * short)
    assert rig.captions == ["No.", "It has gone. It was the best one that I had."]
    assert wyoming.said == []


@pytest.mark.parametrize("trouble", ["muted", "no voice", "dead voice", "no device"])
def test_with_no_sound_the_captions_do_the_job(start, llm, trouble):
    rig = start(
        {
            "muted": {"mute": True},
            "no voice": {"voice.url": None},
            "dead voice": {"voice.url": f"tcp://127.0.0.1:{free_port()}"},
        }.get(trouble)
    )
    rig.speaker.broken = MochifaceError("No device") if trouble == "no device" else None
    llm.replies = [["Hi! Oh no."]]
    assert rig.ask("Hello?").problem is None
    assert (rig.captions, rig.speaker.clips) == (["Hi!", "Oh no."], [])
    assert rig.names("expression") == ["happy", "sad"]
    assert max(fields["level"] for fields in rig.fields("audio_level")) > 0.3
    assert bool(rig.warnings) == (trouble in ("dead voice", "no device"))


def test_muting_in_mid_sentence_silences_it_and_the_caption_goes_on(start, llm):
    rig = start()
    rig.speaker.hold = True
    llm.replies = [["One. Two."]]
    rig.asking("Count")
    until(lambda: rig.speaker.playing)
    rig.robot.send("settings", mute=True)
    rig.reach("idle")
    assert (rig.captions, len(rig.speaker.clips), rig.speaker.cut) == (["One.", "Two."], 1, 1)


def test_a_say_is_spoken_as_words_and_shown_as_it_was_written(start, wyoming):
    rig = start()
    rig.speaker.hold = True
    rig.robot.play("cat/purr")
    rig.robot.say("**Hi** 😀 there. Bye.")
    until(lambda: wyoming.said == ["Hi there.", "Bye."])
    assert rig.runtime.loop.engine.character.face.caption == "**Hi** 😀 there. Bye."
    rig.speaker.hold = False
    rig.robot.say("...", wait=True)
    assert (rig.robot.state, rig.speaker.overlaps, len(wyoming.said)) == ("idle", 0, 2)


def test_a_session_that_a_program_opened_or_joined_is_left_alone(start, llm):
    rig = start()
    with rig.robot.thinking() as reply:
        reply.say("Mine.", wait=True)
    assert llm.requests == []

    llm.replies = [[gate(), "The brain's."]]
    answer = rig.asking("Hello?")
    until(lambda: llm.requests)
    with rig.robot.thinking() as reply:
        until(lambda: llm.hung_up)
        reply.say("Mine again.", wait=True)
    assert answer.result(20).reply == "Mine again."
    assert rig.captions == ["Mine.", "Mine again."]


def test_without_a_brain_the_question_goes_to_the_program(start, llm, wyoming):
    rig = start(brain=False)

    def answer(asked):
        with rig.robot.thinking() as reply:
            reply.say(asked.text.upper())

    rig.robot.on("ask", answer)
    assert rig.ask("hi").reply == "HI"
    assert (rig.brain, llm.requests, wyoming.said) == (None, [], [])


def test_an_answer_can_be_had_without_speaking_it(start, llm, wyoming):
    rig = start()
    llm.replies = [["Well now, my friend, hello! It is 3.5."], ["One. ", gate()], (429, b"")]
    assert [(each.text, each.feeling) for each in rig.brain.answer("Hi")] == [
        ("Well now, my friend, hello!", "happy"),
        ("It is 3.5.", "neutral"),
    ]
    sentences = rig.brain.answer("Count")
    assert next(sentences).text == "One."
    sentences.close()
    until(lambda: llm.hung_up)
    assert llm.requests[1]["messages"][1]["content"] == "Hi"
    with pytest.raises(MochifaceError, match="busy"):
        list(rig.brain.answer("More"))
    assert "cat" in " ".join(each.text for each in rig.brain.answer("be a cat")).lower()
    assert (rig.robot.mode, rig.names("state"), wyoming.said) == ("cat", [], [])


class Talking(Loudspeaker):
    def __init__(self):
        super().__init__()
        self.said = []

    def talk(self, text, volume, progress):
        self.said.append(text)
        self.play(bytes(3200), volume, progress)


@pytest.mark.parametrize("brain", [True, False])
def test_a_body_with_its_own_voice_says_the_words(start, wyoming, packs, brain):
    rig = start(body=Talking(), brain=brain, mode="hal")
    rig.robot.say("*Hello*.", wait=True)
    rig.robot.send("picked_up")
    until(lambda: rig.fields("sound_finished"))
    assert rig.speaker.said == ["Hello.", *packs.library.modes["hal"].lines["picked_up"]]
    if brain:
        rig.ask("Well?")
        assert rig.speaker.said[-1] == "Fine."
    assert wyoming.said == []


def test_lines_are_fresh_from_the_model_and_never_about_a_claimed_event(start, llm, wyoming):
    llm.usual = ["[bored] Do put me **down**."]
    rig = start({"llm.lines": True}, mode="hal")
    until(lambda: "battery_low" in rig.runtime.loop.engine.character.chatter.fresh)
    assert not rig.runtime.loop.engine.character.chatter.fresh.keys() & {
        "face_lost",
        "cube_moved",
        "chatter",
    }
    assert not rig.robot.send("next_line", about="cube_moved", text="No.").accepted
    assert not rig.robot.send("next_line", about="touched", text="No.", mode="cat").accepted

    llm.usual = ["Again?"]
    rig.robot.send("picked_up")
    until(lambda: rig.fields("sound_finished"))
    assert wyoming.said == ["Do put me down."]
    assert any("clip" in fields and fields["level"] for fields in rig.fields("audio_level"))
    assert rig.names("state") == []
    until(lambda: rig.runtime.loop.engine.character.chatter.fresh.get("picked_up") == "Again?")


def test_a_question_preempts_a_line_and_the_modes_own_stand_in(start, llm, wyoming, packs):
    llm.replies, llm.usual = [[gate()], ["An answer."]], [gate()]
    rig = start({"llm.lines": True}, mode="hal")
    until(lambda: llm.requests)
    rig.speaker.hold = True
    rig.robot.send("picked_up")
    until(lambda: rig.speaker.playing)
    answer = rig.asking("Hello?")
    until(lambda: llm.hung_up and rig.speaker.cut)
    assert answer.result(20).reply == "An answer."
    until(lambda: len(wyoming.said) == 2)
    assert wyoming.said == [*packs.library.modes["hal"].lines["picked_up"], "An answer."]


def test_a_model_that_fails_at_lines_troubles_nobody_and_a_new_one_is_tried_at_once(start, llm):
    llm.replies = [(500, b"")]
    rig = start({"llm.lines": True}, mode="hal")
    until(lambda: llm.requests)
    rig.edit({"llm.model": "better"})
    until(lambda: rig.runtime.loop.engine.character.chatter.fresh)
    assert (rig.warnings, rig.names("state")) == ("", [])


def test_a_recording_replays_to_the_same_trace(start, llm, command, tmp_path):
    llm.usual = ["Hello! Oh no."]
    rig = start({"llm.lines": True}, mode="hal", record=tmp_path / "run.jsonl")
    until(lambda: "battery_low" in rig.runtime.loop.engine.character.chatter.fresh)
    rig.robot.send("shaken")
    until(lambda: rig.fields("sound_finished"))
    rig.ask("Well?")
    rig.robot.close()
    replayed = command("replay", tmp_path / "run.jsonl", "--until-ms", rig.trace[-1]["at_ms"])
    assert [json.loads(line) for line in replayed.out.splitlines()] == rig.trace
    assert {"kind": "line", "text": "Hello! Oh no."}.items() <= rig.trace[0].items()


def test_nothing_that_is_said_is_written_down(start, home):
    rig = start(remember=True)
    rig.ask("My secret is rhubarb")
    rig.robot.close()
    assert [path.name for path in home.rglob("*")] == ["settings.toml"]
    assert "rhubarb" not in (home / "settings.toml").read_text()


def test_closing_in_mid_reply_lets_everyone_go(start, llm):
    rig = start()
    llm.replies = [[gate()]]
    answer = rig.asking("Hello?")
    until(lambda: llm.requests)
    rig.robot.close()
    assert "closed" in answer.result(20).problem
    until(lambda: llm.hung_up)
