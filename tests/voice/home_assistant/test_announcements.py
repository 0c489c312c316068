from datetime import datetime, timedelta

import pytest

from mochiface.audio.wav import wav_bytes
from mochiface.bridges.home_assistant import media as fetching
from mochiface.bridges.home_assistant.captions import paired
from mochiface.voice.reply import Sentence
from tests.driving import until
from tests.voice.home_assistant.test_satellite import ends_in_idle, speech, wake
from tests.voice.servers import free_port, tone


@pytest.fixture
def sound(media):
    media.files["/sound"] = wav_bytes(tone(600))
    return media.url + "/sound"


@pytest.mark.parametrize("mode", ["mochi", "astromech"])
def test_an_announcement_is_heard_after_its_chime_before_it_is_called_done(
    linked, media, sound, mode
):
    rig, client = linked({"mode": mode}, brain=False)
    media.files |= {"/chime": wav_bytes(tone(200)), "/moved": "/sound"}
    assert client.announce(
        media.url + "/moved", "Hooray.", preannounce_media_id=media.url + "/chime"
    )
    assert rig.speaker.clips == [tone(200), tone(600)]
    assert [(each["text"], each["feeling"]) for each in rig.fields("say")] == [("Hooray.", "happy")]
    ends_in_idle(rig, "talking")
    assert client.announce(sound, preannounce_media_id=media.url + "/gone")
    assert len(rig.speaker.clips) == 3


def test_it_waits_for_a_conversation_and_a_touch_ends_it(linked, media, sound):
    rig, client = linked()
    rig.speaker.hold = True
    with rig.robot.thinking():
        announcing = client.announcing(sound, "Post.")
        until(lambda: rig.runtime.snapshot().waiting)
    until(lambda: speech(rig))
    assert not announcing.done()
    rig.robot.send("touched")
    assert not announcing.result().success
    rig.reach("idle")


def test_the_end_of_a_reply_is_not_taken_for_the_end_of_an_announcement(satellite, sound):
    rig, client = satellite()
    wake(rig, client)
    announcing = client.announcing(sound, "Post.")
    until(lambda: rig.runtime.snapshot().waiting)
    client.answer("Hello", "Hello.", tone(300))
    assert announcing.result().success
    assert speech(rig) == tone(300) + tone(600)


def test_quiet_hours_leave_only_the_caption_unless_the_user_says_otherwise(linked, media, sound):
    now, spare = datetime.now(), timedelta(hours=2)
    rig, client = linked({"quiet_hours": f"{now - spare:%H:%M}-{now + spare:%H:%M}"})
    rig.robot.send("clock", time=f"{now:%H:%M}")
    assert client.announce(sound, "Post.", preannounce_media_id=sound)
    assert rig.speaker.clips == []
    assert any(each.get("silent") for each in rig.fields("audio_level"))
    rig.edit({"home_assistant.announces_in_quiet_hours": True})
    assert client.announce(sound, "Post.")
    assert speech(rig) == tone(600)


def test_a_sound_that_cannot_be_had_leaves_the_caption_and_the_reason(
    linked, media, sound, tmp_path, monkeypatch
):
    rig, client = linked()
    assert client.announce(sound)
    (own := tmp_path / "own.wav").write_bytes(wav_bytes(tone(300)))
    monkeypatch.setattr(fetching, "MOST_BYTES", 100_000)
    monkeypatch.setattr(fetching, "MOST_SOUND_SECONDS", 1)
    media.files |= {"/large": bytes(100_001), "/long": wav_bytes(tone(2500)), "/text": b"Hello"}
    media.files |= {"/slow": None, "/loop": "/loop", "/to-file": own.as_uri()}
    for url, problem in {
        own.as_uri(): "Only http",
        str(own): "Only http",
        "": "Only http",
        "http://": "cannot be reached",
        "http://127.0.0.1:99999/": "cannot be reached",
        f"http://127.0.0.1:{free_port()}/?token=secret": "cannot be reached",
        "/to-file": "cannot be reached",
        "/gone": "code 404",
        "/loop": "code 302",
        "/large": "is over",
        "/long": "may last up to",
        "/text": "not an audio",
        "/slow": "did not come within",
    }.items():
        monkeypatch.setattr(fetching, "FETCH_SECONDS", 0.3 if url == "/slow" else 30)
        assert not client.announce(media.url + url if url.count("/") == 1 else url), url
        assert problem in rig.warnings, url
        assert "secret" not in rig.warnings
    assert not client.announce(media.url + "/gone", "Post.")
    ends_in_idle(rig, "talking")
    assert rig.fields("say")[-1]["text"] == "Post."
    assert rig.speaker.clips == [tone(600)]


def test_a_conversation_that_it_starts_is_its_own_to_the_end(satellite, sound):
    rig, client = satellite({"home_assistant.answers": "robot"})
    assert client.announce(sound, "Shall I lock up?", start_conversation=True)
    until(lambda: client.runs == [None] and client.audio)
    client.answer("Yes", "Both doors?", tone(300), continues=True)
    until(lambda: client.runs == [None, None])
    client.answer("Yes", "Locked.", tone(300))
    ends_in_idle(rig, "talking", *["listening", "thinking", "talking"] * 2)


def test_it_cannot_open_the_microphone_by_starting_a_conversation(linked, sound):
    rig, client = linked()
    assert client.announce(sound, "Anyone there?", start_conversation=True)
    assert until(lambda: client.stops) == [True]
    assert "listening" not in rig.names("state")
    assert client.audio == b""


def test_sentences_are_parted_only_in_a_pause_and_no_sound_is_lost():
    sentences = [
        Sentence("First of all."),
        Sentence("The second.", "sad"),
        Sentence("And a third."),
    ]
    samples = tone(1300) + bytes(32 * 400) + tone(3000) + b"\1\0"
    parts = paired(sentences, samples)
    assert [each for each, _ in parts] == [
        sentences[0],
        Sentence("The second. And a third.", "sad"),
    ]
    assert len(parts[0][1]) == 32 * 1500
    assert b"".join(sound for _, sound in parts) == samples
