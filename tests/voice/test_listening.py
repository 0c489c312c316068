"""The end of a question, on frames made by hand. Each frame's bytes say which word it is."""

import asyncio

import pytest

from mochiface.voice.endpointer import EXTRA_PAUSE_MS, Endpointer, trails_off, words_in
from mochiface.voice.recording import FRAME_BYTES, FRAME_MS, MOST_MS, Heard

PAUSE_MS = 700


def sound(word, ms=320, speech=0.9, echo=False):
    return [Heard(word.encode().ljust(FRAME_BYTES, b"\0"), speech, echo)] * (ms // FRAME_MS)


def quiet(ms):
    return sound("", ms, 0)


class Answer:
    def __init__(self, text, at_ms):
        self.text, self.at_ms, self.is_closed = text, at_ms, False

    def close(self):
        self.is_closed = True


class Hearing:
    def __init__(self, *parts, quick="", **options):
        self.begun, self.recognised, self.heard_ms = [], 0, 0
        self.ended = asyncio.Event()
        endpointer = Endpointer(
            self.transcribe,
            self.begin,
            lambda: None,
            self.end,
            PAUSE_MS,
            lambda a: a.text == quick,
            **options,
        )

        async def listen(frames):
            answer, self.answered_ms = await endpointer.listen(frames), self.heard_ms
            self.goes_on = endpointer.is_early and await endpointer.goes_on(frames)
            return answer

        answer = asyncio.run(listen(self.frames(parts)))
        self.question = answer and answer.text

    async def frames(self, parts):
        for frame in (frame for part in parts for frame in part):
            self.heard_ms += FRAME_MS
            yield frame
            await asyncio.sleep(0)

    async def transcribe(self, pcm):
        self.recognised += 1
        frames = (pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm), FRAME_BYTES))
        words = dict.fromkeys(filter(None, (each.strip(b"\0").decode() for each in frames)))
        return words_in(" ".join(words))

    async def end(self):
        self.ended.set()

    def begin(self, text):
        self.begun.append(Answer(text, self.heard_ms))
        return self.begun[-1]


def test_the_answer_is_begun_during_the_pause_that_ends_the_question():
    hearing = Hearing(quiet(320), sound("Why?"), quiet(5000))
    [answer] = hearing.begun
    assert (hearing.question, answer.text, answer.is_closed) == ("Why?", "Why?", False)
    assert answer.at_ms < 640 + PAUSE_MS / 2
    assert PAUSE_MS <= hearing.heard_ms - 640 < PAUSE_MS + 2 * FRAME_MS


def test_a_short_pause_cuts_nobody_off_and_the_early_answer_is_stopped():
    hearing = Hearing(sound("Is it cold"), quiet(600), sound("in Oslo?"), quiet(5000))
    assert hearing.question == "Is it cold in Oslo?"
    assert [each.is_closed for each in hearing.begun] == [True, False]


def test_a_hosted_recogniser_is_sent_no_half_of_a_question():
    parts = sound("Is it cold"), quiet(600), sound("in Oslo?"), quiet(5000)
    hearing = Hearing(*parts, guesses_ahead=False)
    assert (hearing.question, hearing.recognised) == ("Is it cold in Oslo?", 1)


def test_a_speaker_who_trails_off_gets_longer_but_not_for_ever():
    slow = Hearing(sound("What is the capital of?"), quiet(1900), sound("Peru?"), quiet(5000))
    assert [each.text for each in slow.begun] == ["What is the capital of? Peru?"]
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
    class Slow(Hearing):
        async def transcribe(self, pcm):
            await self.ended.wait()
            return "Why?"

    hearing = Slow(sound("Why?"), quiet(9000))
    assert hearing.question == "Why?"
    assert hearing.heard_ms < 320 + PAUSE_MS + EXTRA_PAUSE_MS + 2 * FRAME_MS


def test_letting_go_of_a_button_ends_the_question_at_once():
    assert Hearing(sound("What is the")).question == "What is the"


@pytest.mark.parametrize("text", ["[BLANK_AUDIO]", "(beeping)", "♪ ♪", " . ", "*cough*"])
def test_noises_that_are_written_down_are_not_words(text):
    assert words_in(text) == ""


def test_a_harmless_command_is_answered_early_and_the_rest_of_the_pause_is_still_heard():
    done = Hearing(sound("What time is it?"), quiet(5000), quick="What time is it?")
    assert (done.answered_ms - 320 < PAUSE_MS / 3, done.goes_on) == (True, False)
    more = Hearing(sound("What time is it"), quiet(650), sound("in Oslo?"), quick="What time is it")
    assert more.goes_on


def test_someone_who_has_hesitated_gets_the_whole_pause():
    slow = sound("What time", 900), quiet(320), sound("is it"), quiet(600), sound("in Oslo?")
    hearing = Hearing(*slow, quiet(5000), quick="What time is it")
    assert hearing.question == "What time is it in Oslo?"


UNFINISHED = (
    "Tell me about...",
    "Can you?",
    "Um.",
    "What is the capital of?",
    "What time is it in",
    "What do I",
    "How far is it from?",
    "Where are you from...",
    "Set a timer for ten minutes and",
    "What is 5 times",
)
FINISHED = (
    "How are you?",
    "Where are you from?",
    "Who am I?",
    "What is it made of?",
    "Where does tea come from?",
    "Who are you talking to?",
    "What are you good at?",
    "How old am I?",
    "Guess what!",
    "So do I.",
)


@pytest.mark.parametrize("text", [*UNFINISHED, *FINISHED])
def test_the_last_words_tell_whether_more_is_coming(text):
    assert trails_off(text) == (text in UNFINISHED)
