"""Answers a question for wire-pod to speak, while the face follows at a reading pace."""

import asyncio
import time
from collections.abc import AsyncGenerator
from concurrent.futures import Future

from mochiface.bodies.vector.wirepod import pieces_of, wordless
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import IDLE
from mochiface.voice.conversation import Conversation
from mochiface.voice.exchange import Answer
from mochiface.voice.feelings import NEUTRAL
from mochiface.voice.reply import Sentence

# Vector gives up 9 s after the wake word, and wire-pod answers him only after our first piece.
FIRST_PIECE_SECONDS = 1.5
# Less than he takes over the shortest piece.
LATE_SECONDS = 0.5


async def reply_pieces(
    conversation: Conversation, question: str, is_streamed: bool
) -> AsyncGenerator[str, None]:
    """What to send. A failure is words too, and a caller that hangs up ends the turn."""
    runtime = conversation.runtime
    news: asyncio.Queue[list[str] | Answer] = asyncio.Queue()

    def output(sentence: Sentence) -> None:
        # Otherwise the core says it in the mode's sounds, or as a caption.
        if not ((now := runtime.snapshot()).mode.speech or now.settings["mute"]):
            news.put_nowait(pieces_of(sentence.text, sentence.feeling))

    def abandon(opening: Future[Outcome]) -> None:
        if not opening.exception():
            runtime.post("activity", state=IDLE, session=opening.result().session)

    exchange = conversation.ask_spoken(question, output)
    exchange.answer.add_done_callback(lambda answer: news.put_nowait(answer.result()))
    sent_at: float | None = None
    has_words = False
    try:
        while True:
            try:
                patience = FIRST_PIECE_SECONDS if is_streamed and not sent_at else None
                pieces = await asyncio.wait_for(news.get(), patience)
                if isinstance(pieces, Answer):
                    break
                has_words = has_words or bool(pieces)
            except TimeoutError:
                pieces = wordless("thinking")
            for piece in pieces:
                sent_at = time.monotonic()
                yield piece
        for piece in _ending(pieces, sent_at, has_words):
            yield piece
    finally:
        if not exchange.answer.done():
            exchange.opening.add_done_callback(abandon)


def _ending(answer: Answer, sent_at: float | None, has_words: bool) -> list[str]:
    if answer.apology:
        return pieces_of(answer.apology, "sad") or wordless("sad")
    if sent_at is None:
        # Any piece would have wire-pod take him over in the middle of a newer question.
        return [] if answer.is_replaced else wordless(answer.feeling)
    if not has_words:
        return wordless(answer.feeling)
    # Once wire-pod has said all that it has, it waits for a piece and misses the stream's end. It
    # would keep control of him for good.
    is_late = answer.problem or time.monotonic() - sent_at > LATE_SECONDS
    return wordless(NEUTRAL) if is_late else []
