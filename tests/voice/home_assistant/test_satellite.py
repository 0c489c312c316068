import pytest

from mochiface.audio.wav import wav_bytes
from mochiface.bridges.home_assistant import answering
from tests.driving import until
from tests.voice.home_assistant.client import link_of
from tests.voice.servers import tone

TWO_SENTENCES = tone(900) + bytes(32 * 300) + tone(900)


def wake(rig, client):
    runs = len(client.runs)
    rig.robot.send("wake_word")
    until(lambda: len(client.runs) > runs)


def ends_in_idle(rig, *states):
    until(lambda: rig.names("state")[-len(states) - 1 :] == [*states, "idle"])


def speech(rig):
    """What the speaker has played, less the mode's own cues."""
    return b"".join(clip for clip in rig.speaker.clips if tone(40)[100:300] in clip)


def test_a_turn_has_its_states_lip_sync_captions_and_feelings(satellite, media):
    rig, client = satellite()
    asked = []
    rig.robot.on("ask", lambda event: asked.append(event.text))
    rig.microphone.say(bytes([1, 0]) * 500)
    until(rig.microphone._waiting.empty)
    assert client.audio == b""
    wake(rig, client)
    assert client.runs == ["Hey Jarvis"]
    until(lambda: not rig.runtime.snapshot().has_more_to_say)
    rig.microphone.say(tone(1500))
    until(lambda: max(client.audio, default=0) > 200)

    reply = "What a wonderful day. Sorry about the rain."
    client.understand("How is it?", reply)
    rig.reach("thinking")
    media.files["/reply.wav"] = wav_bytes(TWO_SENTENCES)
    client.begin_reply(reply, media.url + "/reply.wav")
    ends_in_idle(rig, "listening", "thinking", "talking")
    assert speech(rig) == TWO_SENTENCES
    assert [(each["text"], each["feeling"]) for each in rig.fields("sentence")] == [
        ("What a wonderful day.", "happy"),
        ("Sorry about the rain.", "sad"),
    ]
    assert max(each["level"] for each in rig.fields("audio_level")) > 0.8
    assert asked == ["How is it?"]
    assert until(lambda: client.finished) == [True]
    assert (client.stops, rig.warnings) == ([], "")


def test_a_reply_that_cannot_be_fetched_is_played_as_it_streams(satellite, media):
    rig, client = satellite()
    wake(rig, client)
    client.understand("Well?", "One thing. Then another.")
    client.begin_reply("One thing. Then another.", media.url + "/gone")
    client.stream(TWO_SENTENCES)
    until(lambda: speech(rig))
    client.stream(tone(500))
    client.event("TTS_STREAM_END")
    ends_in_idle(rig, "thinking", "talking")
    assert b"".join(rig.speaker.clips).endswith(TWO_SENTENCES + tone(500))


def test_a_wordless_mode_answers_in_its_own_sounds(satellite):
    rig, client = satellite({"mode": "astromech"})
    wake(rig, client)
    client.answer("Lights on", "Done.", tone(500))
    ends_in_idle(rig, "thinking", "talking")
    assert (rig.captions, speech(rig)) == (["Done."], b"")
    assert any(name.startswith("astromech/") for name in rig.names("sound"))


def test_a_question_back_is_listened_for_with_no_wake_word(satellite):
    rig, client = satellite()
    wake(rig, client)
    client.answer("Lights on", "Which?", tone(300), continues=True)
    until(lambda: client.runs == ["Hey Jarvis", None])
    client.answer("The hall", "Done.", tone(300))
    ends_in_idle(rig, *["listening", "thinking", "talking"] * 2)


def test_a_recording_from_the_page_goes_to_home_assistant_too(satellite):
    rig, client = satellite()
    exchange = rig.robot._conversation.ask_spoken(tone(1000))
    assert until(lambda: client.stops) == [False]
    assert client.audio == tone(1000)
    client.answer("Lights on", "Done. Anything else?", tone(300))
    answer = exchange.answer.result(20)
    assert (answer.heard, answer.reply) == ("Lights on", "Done. Anything else?")
    ends_in_idle(rig, "thinking", "talking")


def test_a_button_that_is_let_go_ends_the_question(satellite):
    rig, client = satellite()
    wake(rig, client)
    rig.robot.send("speech_end")
    assert until(lambda: client.stops) == [False]
    client.answer("Hello", "Hello.", tone(300))
    ends_in_idle(rig, "thinking", "talking")


def test_waking_again_stops_the_old_run_whose_end_does_not_end_the_new(satellite):
    rig, client = satellite()
    wake(rig, client)
    client.settle()
    client._send_event, send = lambda *_: None, client._send_event
    wake(rig, client)
    client._send_event = send
    assert client.stops == [True]
    for late in ("TTS_STREAM_END", "RUN_END", "RUN_START"):
        client.event(late)
    client.answer("Hello", "Hello.", tone(300))
    ends_in_idle(rig, "thinking", "talking")
    assert speech(rig) == tone(300)


@pytest.mark.parametrize(
    ("events", "states", "warning"),
    [
        ([("RUN_END", {})], ["listening"], ""),
        ([("ERROR", {"code": "stt-no-text-recognized"})], ["listening"], ""),
        ([("STT_END", {"text": "Yes"}), ("RUN_END", {})], ["thinking"], ""),
        ([("ERROR", {"code": "x", "message": "No speech-to-text"})], ["sad"], "No speech-to-text"),
        ([("STT_END", {"text": "Yes"})], ["thinking", "sad"], "Home Assistant took too long"),
        ([("INTENT_END", {"speech": "Ok."}), ("ERROR", {"code": "tts-failed"})], ["talking"], ""),
    ],
)
def test_a_run_with_no_sound_ends_in_idle(satellite, events, states, warning):
    rig, client = satellite({"thinking_seconds": 4 if "too long" in warning else 30})
    wake(rig, client)
    for name, data in events:
        client.event(name, **data)
    ends_in_idle(rig, *states)
    assert warning in rig.warnings if warning else rig.warnings == ""


def test_silence_ends_the_run_on_both_sides(satellite):
    rig, client = satellite({"listening_seconds": 0.5})
    wake(rig, client)
    ends_in_idle(rig, "listening")
    assert until(lambda: client.stops) == [True]


@pytest.mark.parametrize("state", ["listening", "thinking", "talking"])
def test_a_lost_connection_ends_in_idle_and_the_next_one_works(satellite, connect, state):
    rig, client = satellite()
    wake(rig, client)
    if state != "listening":
        client.understand("Well?", "A long story.")
    if state == "talking":
        client.begin_reply("A long story.")
        client.stream(TWO_SENTENCES)
    rig.reach(state)
    client.drop()
    ends_in_idle(rig, state, "sad")
    assert "lost my link" in rig.warnings

    rig.robot.send("wake_word")
    ends_in_idle(rig, "idle", "listening", "sad")
    assert "not connected" in rig.warnings
    wake(rig, client := connect(rig))
    client.answer("Hello", "Hello.", tone(300))
    ends_in_idle(rig, "thinking", "talking")
    assert rig.warnings == ""


def test_a_reply_that_stalls_ends_in_idle(satellite, monkeypatch):
    monkeypatch.setattr(answering, "STALL_SECONDS", 0.2)
    rig, client = satellite()
    wake(rig, client)
    client.understand("Well?", "A long story.")
    client.begin_reply("A long story.")
    client.stream(TWO_SENTENCES)
    ends_in_idle(rig, "talking", "sad")


def test_with_its_own_brain_nothing_that_it_hears_goes_to_home_assistant(satellite):
    rig, client = satellite({"home_assistant.answers": "robot", "listening_seconds": 0.5})
    rig.robot.send("wake_word")
    ends_in_idle(rig, "listening")
    client.settle()
    assert (client.runs, client.audio) == ([], b"")


def test_home_assistant_chooses_the_wake_word_only_while_it_answers(linked):
    rig, client = linked()
    assert client.wake_words.active_wake_words == ["hey_jarvis"]

    def choose(*names):
        client.run(client.api.set_voice_assistant_configuration(list(names)))
        client.settle()
        return rig.runtime.settings.hearing.wake_word

    assert choose("okay_nabu") == "auto"
    rig.edit({"home_assistant.answers": "home_assistant"})
    assert [choose(), choose("../own.json"), choose("okay_nabu")] == ["auto", "auto", "okay_nabu"]


def notes(rig):
    return [note["text"] for note in rig.runtime.snapshot().notes]


def test_timers_count_down_pause_and_go(linked):
    rig, client = linked(brain=False)
    client.timer("STARTED", 300, "pasta")
    until(lambda: any(text.endswith(" pasta") for text in notes(rig)))
    client.timer("UPDATED", 120, "pasta", is_active=False)
    until(lambda: notes(rig) == ["2:00 paused"])
    client.timer("CANCELLED", 120)
    until(lambda: notes(rig) == [])
    client.timer("STARTED", 2**32 - 1, "x" * 9000, total=2**32 - 1)
    client.timer("STARTED", 300)
    until(lambda: len(notes(rig)) == 1)
    rig.edit({"home_assistant.enabled": False})
    until(lambda: notes(rig) == [])
    assert rig.names("sound") == []


def test_a_timer_rings_once_until_the_robot_is_touched_or_woken(satellite):
    rig, client = satellite()
    timers = link_of(rig).device.satellite.timers
    client.timer("STARTED", 1)
    until(lambda: rig.names("sound") and notes(rig) == ["Time's up"])
    rig.robot.send("touched")
    until(lambda: notes(rig) == [])
    client.timer("FINISHED", 0, is_active=False)
    assert timers.ringing() == []

    client.timer("FINISHED", 0, "eggs", id="set before a restart", is_active=False)
    until(lambda: any("eggs" in text.lower() for text in notes(rig)))
    wake(rig, client)
    until(lambda: notes(rig) == [])
