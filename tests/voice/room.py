"""A simulated room, as a body with a loudspeaker and a microphone. It keeps its own time."""

import threading
import time

import numpy as np

RATE, FRAME = 16_000, 512
_REVERBERATION = RATE * 3 // 10
# The time that the room lets pass for a recognition, however long that really takes.
RECOGNITION_MS = 320


def floats(pcm):
    return np.frombuffer(pcm, np.int16) / 32768


def path(chance, reflections):
    """An impulse response: the direct sound, and `reflections` times as much that dies in 0.3 s."""
    response = chance.normal(size=_REVERBERATION) * np.logspace(0, -3, _REVERBERATION)
    response *= reflections / np.linalg.norm(response)
    response[0] = 1
    return response


def through(samples, response):
    size = 1 << (len(samples) + len(response)).bit_length()
    whole = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return whole[: len(samples) + len(response) - 1]


class Room:
    """Time stands still while the robot recognises, and runs as fast as it can while nothing else
    is being waited for. Call `follow_robot` once there is one.

    The loudspeaker comes back `echo` times as loud, a little distorted, after 60 to 90 ms. With
    `is_garbled` its pitch wavers as well, which no canceller can follow. `noise` is a fan's level.
    `sounded_ms` is when the loudspeaker last made a sound, and `cuts` counts those that it cut.
    """

    def __init__(self, seed=1, echo=1.0, noise=0.002, is_garbled=False, cancels_echo=False):
        self.cancels_echo, self.echo, self.is_garbled = cancels_echo, echo, is_garbled
        self.now_ms = self.sounded_ms = self.cuts = 0
        self.is_playing = False
        self._noise, self._chance = noise, np.random.default_rng(seed)
        self._own_path = path(self._chance, 0.3)
        self._air = np.zeros(0)
        self._clip = self._robot = None
        self._busy_ms = self._until_ms = 0
        self._turn = threading.Condition()

    def follow_robot(self, robot):
        self._robot = robot

    def open(self, post):
        pass

    def close(self):
        self._robot = None

    def say(self, pcm, gain=0.3):
        """Someone begins to speak from across the desk. Gives the moment at which they will end."""
        with self._turn:
            self._add(gain * through(floats(pcm), path(self._chance, 0.6)), 0)
            return self.now_ms + len(pcm) // 32

    def wait(self, ms):
        self.wait_for(lambda end_ms=self.now_ms + ms: self.now_ms >= end_ms, ms)

    def wait_for(self, is_done, most_ms=30_000):
        """Time passes only in here. Says whether it came about."""
        with self._turn:
            end_ms = self.now_ms + most_ms
            while not is_done() and self.now_ms < end_ms:
                self._until_ms = self.now_ms + 1
                self._turn.notify_all()
                assert self._turn.wait_for(lambda: self.now_ms >= self._until_ms, 100)
            return is_done()

    def play(self, samples, volume, progress):
        sound = np.tanh(volume * floats(samples))
        if self.is_garbled:
            at = np.arange(len(sound))
            sound = np.interp(at + 400 * np.sin(at / 2000), at, sound)
        over, delay = threading.Event(), int(self._chance.integers(960, 1440))
        self._clip, self.is_playing = [sound, 0, delay, progress, over], True
        while not over.wait(0.05) and self._robot:
            pass
        self.cuts += self._clip[1] < len(sound)
        self._clip, self.is_playing = None, False

    def record(self, hear):
        is_wanted = hear(bytes(2 * FRAME))
        while is_wanted:
            with self._turn:
                if not self._turn.wait_for(lambda: self.now_ms < self._until_ms, 0.1):
                    is_wanted = hear(b"")
                    continue
                self._play_frame()
                self._add(self._chance.normal(0, self._noise, FRAME), 0)
                frame, self._air = self._air[:FRAME], self._air[FRAME:]
                is_wanted = hear((frame.clip(-1, 1) * 32767).astype(np.int16).tobytes())
                self._let_robot_keep_up()
                self.now_ms += 1000 * FRAME // RATE
                self._turn.notify_all()

    def _play_frame(self):
        if not (clip := self._clip) or clip[4].is_set():
            return
        sound, at, delay, progress, over = clip
        if at >= len(sound) or not progress(1000 * at // RATE):
            over.set()
            return
        clip[1] += FRAME
        self._add(self.echo * through(sound[at : at + FRAME], self._own_path), delay)
        if np.abs(sound[at : at + FRAME]).max() > 0.001:
            self.sounded_ms = self.now_ms + 1000 * (FRAME + delay) // RATE

    def _add(self, samples, at):
        self._air = np.pad(self._air, (0, max(0, at + len(samples) - len(self._air))))
        self._air[at : at + len(samples)] += samples

    def _let_robot_keep_up(self):
        if not (robot := self._robot):
            return
        runtime, spotter = robot._runtime, robot.brain.hearing.spotter
        runtime.tasks.call(lambda: None)
        self._busy_ms = self._busy_ms + 32 if spotter.is_busy else 0
        while spotter.is_busy and self._busy_ms >= RECOGNITION_MS:
            time.sleep(0.005)
            self._busy_ms *= spotter.is_busy
        now = runtime.snapshot()
        if (now.state != "idle" or now.has_more_to_say) and not self.is_playing:
            time.sleep(FRAME / RATE)
