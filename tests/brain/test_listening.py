"""The end of a question, on frames made by hand. Each frame's bytes say which word it is."""

import threading

import pytest

from mochiface.brain.feeds import Stop
from mochiface.brain.listening import EXTRA_PAUSE_MS, Listener, trails_off, words_in
from mochiface.brain.recording import FRAME_BYTES, FRAME_MS, MOST_MS, Heard
from tests.driving import until

PAUSE_MS = 700


def sound(word, ms=320, speech=0.9, echo=False):
    return [Heard(word.encode().ljust(FRAME_BYTES, b"\0"), speech, echo)] * (ms // FRAME_MS)


def quiet(ms):
    return sound("", ms, 0)


class Hearing:
    def __init__(self, *parts):
        self.begun, self.recognised, self.heard_ms = [], 0, 0
        listener = Listener(self.transcribe, self.begin, lambda: None, lambda: None, PAUSE_MS)
        self.question = listener.listen(self.frames(parts), Stop())

    def frames(self, parts):
        others = set(threading.enumerate())
        for frame in (frame for part in parts for frame in part):
            self.heard_ms += FRAME_MS
            yield frame
            # Time stands still while it works, so that no result depends on the machine's speed.
            until(lambda: not [t for t in set(threading.enumerate()) - others if "feed" in t.name])

    def transcribe(self, pcm, stop):
        self.recognised += 1
        frames = (pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm), FRAME_BYTES))
        return " ".join(dict.fromkeys(filter(None, (f.strip(b"\0").decode() for f in frames))))

    def begin(self, text, stop):
        self.begun.append((text, stop, self.heard_ms))
        return text


def test_the_answer_is_begun_during_the_pause_that_ends_the_question():
    hearing = Hearing(quiet(320), sound("Why?"), quiet(5000))
    [(text, stop, at_ms)] = hearing.begun
    assert (hearing.question, text, stop.is_set()) == ("Why?", "Why?", False)
    assert at_ms < 640 + PAUSE_MS / 2
    assert PAUSE_MS <= hearing.heard_ms - 640 < PAUSE_MS + 2 * FRAME_MS


def test_a_short_pause_cuts_nobody_off_and_the_early_answer_is_stopped():
    hearing = Hearing(sound("Is it cold"), quiet(600), sound("in Oslo?"), quiet(5000))
    assert hearing.question == "Is it cold in Oslo?"
    assert [stop.is_set() for _, stop, _ in hearing.begun] == [True, False]


def test_a_speaker_who_trails_off_gets_longer_but_not_for_ever():
    slow = Hearing(sound("What is the capital of?"), quiet(1900), sound("Peru?"), quiet(5000))
    assert [text for text, _, _ in slow.begun] == ["What is the capital of? Peru?"]
    gone = Hearing(sound("What is it made of?"), quiet(9000))
    assert gone.question == "What is it made of?"
    assert gone.heard_ms < 320 + PAUSE_MS + EXTRA_PAUSE_MS + 2 * FRAME_MS


@pytest.mark.parametrize("cough_ms", [64, 128, 320])
def test_a_cough_before_or_after_the_question_loses_nothing(cough_ms):
    cough = sound("(coughs)", cough_ms)
    hearing = Hearing(cough, quiet(1500), sound("Why?"), quiet(320), cough, quiet(5000))
    assert hearing.question == "Why?"


def test_silence_noise_and_its_own_chime_are_never_recognised():
    hearing = Hearing(sound("Yes?", echo=True), sound("beep", 900, speech=0.1), quiet(3000))
    assert (hearing.question, hearing.recognised) == (None, 0)


def test_the_chime_is_left_out_unless_the_question_began_during_it():
    waited = Hearing(sound("chime", echo=True), quiet(200), sound("Why?"), quiet(5000))
    assert waited.question == "Why?"
    hurried = Hearing(sound("Why is", echo=True), sound("it blue?"), quiet(5000))
    assert hurried.question == "Why is it blue?"


def test_endless_talk_is_answered_as_far_as_it_got():
    hearing = Hearing(sound("blah", 60_000))
    assert (hearing.question, hearing.heard_ms) == ("blah", MOST_MS)


def test_a_slow_recogniser_does_not_keep_it_listening():
    ended = threading.Event()

    def transcribe(pcm, stop):
        assert ended.wait(20)
        return "Why?"

    frames = iter(sound("Why?") + quiet(9000))
    listener = Listener(transcribe, lambda text, stop: text, lambda: None, ended.set, PAUSE_MS)
    assert listener.listen(frames, Stop()) == "Why?"
    assert list(frames)


def test_letting_go_of_a_button_ends_the_question_at_once():
    assert Hearing(sound("What is the")).question == "What is the"


@pytest.mark.parametrize("text", ["[BLANK_AUDIO]", "(beeping)", "♪ ♪", " . ", "*cough*"])
def test_noises_that_are_written_down_are_not_words(text):
    assert words_in(text) == ""


@pytest.mark.parametrize(
    ("text", "unfinished"),
    [("Tell me about...", True), ("Can you?", True), ("Um.", True), ("How are you?", False)],
)
def test_the_last_word_tells_whether_more_is_coming(text, unfinished):
    assert trails_off(text) == unfinished
