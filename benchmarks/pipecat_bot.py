"""The rival of benchmarks/brain.py: Pipecat, put together as its own project template does it.

That is Silero and Smart Turn with their defaults, and its Whisper, OpenAI and Piper services.
It has our model files and language model, and our library and buffers for the sound devices.

Its one argument is JSON. Each line on standard input starts a fresh conversation of one question.
"""

import asyncio
import json
import sys
from pathlib import Path

import miniaudio
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import InputAudioRawFrame, InterruptionFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

RATE = 16_000
DEVICE = {"nchannels": 1, "sample_rate": RATE, "backends": [miniaudio.Backend.PULSEAUDIO]}
PLAYED_BYTES = RATE  # Half a second of each answer is enough to time it.


def started(generator):
    next(generator)
    return generator


class Microphone(BaseInputTransport):
    """It hears only while `is_open`, so that the bot answers neither itself nor our robot."""

    is_open = False

    async def start(self, frame):
        await super().start(frame)
        self.device = miniaudio.CaptureDevice(buffersize_msec=32, **DEVICE)
        await self.set_transport_ready(frame)
        self.device.start(started(self._receive()))
        print("ready", flush=True)

    def _receive(self):
        while True:
            block = bytes((yield))
            if self.is_open:
                frame = InputAudioRawFrame(audio=block, sample_rate=RATE, num_channels=1)
                asyncio.run_coroutine_threadsafe(
                    self.push_audio_frame(frame), self.get_event_loop()
                )


class Speaker(BaseOutputTransport):
    async def start(self, frame):
        await super().start(frame)
        self.waiting, self.written = bytearray(), 0
        self.device = miniaudio.PlaybackDevice(buffersize_msec=20, callback_periods=3, **DEVICE)
        self.device.start(started(self._feed()))
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        self.microphone.is_open = False
        if not self.written:
            print("answered", flush=True)
        if self.written < PLAYED_BYTES:
            self.waiting += frame.audio
            self.written += len(frame.audio)
        return True

    def _feed(self):
        frames = yield b""
        while True:
            block = bytes(self.waiting[: 2 * frames])
            del self.waiting[: len(block)]
            frames = yield block


async def main(whisper, voice, url, key, messages, options):
    params = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
    microphone, speaker, context = Microphone(params), Speaker(params), LLMContext()
    speaker.microphone = microphone
    user, assistant = LLMContextAggregatorPair(
        context, user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    stt = WhisperSTTService(
        device="cpu", compute_type="int8", settings=WhisperSTTService.Settings(model=whisper)
    )
    asked = OpenAILLMService.Settings(
        model="embedded",
        system_instruction=messages.pop(0)["content"],
        extra={"extra_body": options},
    )
    llm = OpenAILLMService(base_url=url, api_key=key, settings=asked)
    tts = PiperTTSService(
        download_dir=Path(voice).parent, settings=PiperTTSService.Settings(voice=Path(voice).stem)
    )
    worker = PipelineWorker(
        Pipeline([microphone, stt, user, llm, tts, speaker, assistant]),
        params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE),
        idle_timeout_secs=None,
    )
    runner = WorkerRunner()
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    while line := await asyncio.to_thread(sys.stdin.readline):
        if line.strip() == "stop":
            await worker.queue_frame(InterruptionFrame())
        else:
            context.set_messages(list(messages))
            speaker.written, microphone.is_open = 0, True
    await worker.cancel()
    await running


if __name__ == "__main__":
    logger.remove()
    logger.add(sys.stderr, level="ERROR")
    asyncio.run(main(**json.loads(sys.argv[1])))
