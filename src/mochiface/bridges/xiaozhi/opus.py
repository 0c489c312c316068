"""Opus packets to and from the robot's own samples."""

import av

from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS
from mochiface.bridges.xiaozhi.protocol import PACKET_MS, ProtocolError

PACKET_BYTES = 2 * SAMPLES_PER_MS * PACKET_MS
# Speech sounds much the same at the most thorough level, which takes three times the processor.
_OPTIONS = {"frame_duration": str(PACKET_MS), "application": "voip", "compression_level": "2"}


class Encoder:
    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "w")
        assert isinstance(self._codec, av.AudioCodecContext)
        self._codec.sample_rate, self._codec.layout, self._codec.format = SAMPLE_RATE, "mono", "s16"
        self._codec.bit_rate, self._codec.options = 32_000, _OPTIONS

    def encode(self, samples: bytes) -> bytes:
        """One packet, for up to `PACKET_BYTES` of samples."""
        assert isinstance(self._codec, av.AudioCodecContext)
        frame = av.AudioFrame("s16", "mono", PACKET_BYTES // 2)
        frame.sample_rate = SAMPLE_RATE
        frame.planes[0].update(samples.ljust(PACKET_BYTES, b"\0"))
        [packet] = self._codec.encode(frame)
        return bytes(packet)


class Decoder:
    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "r")
        assert isinstance(self._codec, av.AudioCodecContext)
        self._codec.layout = "mono"
        self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)

    def decode(self, packet: bytes) -> bytes:
        assert isinstance(self._codec, av.AudioCodecContext)
        try:
            # FFmpeg takes an empty packet for the end of the stream.
            frames = self._codec.decode(av.Packet(packet)) if packet else []
            done = [each for frame in frames for each in self._resampler.resample(frame)]
        except (av.FFmpegError, ValueError):
            raise ProtocolError("A packet of sound is not Opus.") from None
        return b"".join(bytes(frame.planes[0])[: 2 * frame.samples] for frame in done)
