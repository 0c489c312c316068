"""Whatever bytes come, and however they are cut, the reader gives messages or a plain refusal."""

import asyncio
import base64
import struct
from random import Random

import pytest
from aioesphomeapi import api_pb2 as api
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from noise.connection import NoiseConnection

from mochiface.bridges.home_assistant.frames import BadFrameError, Frames
from mochiface.bridges.home_assistant.identity import Identity

IDENTITY = Identity("020000000001", base64.b64encode(bytes(range(32))).decode())
MESSAGE = api.SelectCommandRequest(key=7, state="café")
GOOD = struct.pack(">HH", 54, MESSAGE.ByteSize()) + MESSAGE.SerializeToString()


def framed(payload):
    return b"\1" + len(payload).to_bytes(2) + payload


def damaged(data, random):
    at = random.randrange(len(data))
    return random.choice(
        [
            data[:at],
            data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :],
            data[:at] + random.randbytes(random.randrange(1, 9)) + data[at:-1] + b"\0\1",
            random.randbytes(random.randrange(80)),
        ]
    )


async def session(random, plains, opening=lambda data: data, wire=lambda data: data):
    """The messages that were read, and the error that ended the reading."""
    reader, written, read = asyncio.StreamReader(), [], []
    frames = Frames(reader, written.append)
    noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
    noise.set_as_initiator()
    noise.set_psks(base64.b64decode(IDENTITY.key))
    noise.set_prologue(b"NoiseAPIInit\0\0")
    noise.start_handshake()

    async def feed(data):
        while data:
            size = random.randrange(1, 40)
            reader.feed_data(data[:size])
            data = data[size:]
            await asyncio.sleep(0)

    async def client():
        await feed(opening(framed(b"") + framed(b"\0" + noise.write_message())))
        if len(written) == 2 and written[1][3] == 0:
            noise.read_message(written[1][4:])
            await feed(wire(b"".join(framed(noise.encrypt(each)) for each in plains)))
        reader.feed_eof()

    sending = asyncio.create_task(client())
    try:
        await frames.shake_hands(IDENTITY)
        while True:
            read.append(await frames.read())
    except (BadFrameError, EOFError) as error:
        return read, error
    finally:
        await sending


def fuzz(case, count):
    async def run():
        return [await case(Random(seed)) for seed in range(count)]

    return asyncio.run(run())


def test_messages_arrive_however_the_bytes_are_cut():
    unknown = struct.pack(">HH", 60_000, 1) + b"?"
    for read, error in fuzz(lambda random: session(random, [GOOD, unknown, GOOD]), 30):
        assert read == [MESSAGE, None, MESSAGE]
        assert isinstance(error, EOFError)


def test_a_damaged_handshake_lets_no_message_through():
    def case(random):
        return session(random, [GOOD], opening=lambda data: damaged(data, random))

    assert all(read == [] for read, _ in fuzz(case, 400))


@pytest.mark.parametrize("key", [b"", bytes(5), bytes(32), bytes(48), b"\xff" * 200])
def test_a_handshake_with_no_real_public_key_is_refused(key):
    opening = framed(b"") + framed(b"\0" + key)
    read, error = asyncio.run(session(Random(0), [GOOD], lambda _: opening))
    assert (read, isinstance(error, BadFrameError)) == ([], True)


def test_damage_on_the_wire_never_changes_or_adds_a_message():
    def case(random):
        return session(random, [GOOD] * 3, wire=lambda data: damaged(data, random))

    results = fuzz(case, 300)
    assert all(read == [MESSAGE] * len(read) for read, _ in results)
    assert {len(read) for read, _ in results} >= {0, 1, 2}


def test_nonsense_from_a_client_that_has_the_key_is_read_or_refused():
    def case(random):
        body = random.randbytes(random.randrange(12))
        any_type = struct.pack(">HH", random.choice(list(MESSAGE_TYPE_TO_PROTO)), len(body)) + body
        return session(random, [random.choice([any_type, damaged(GOOD, random)])])

    endings = {isinstance(error, BadFrameError) for _, error in fuzz(case, 500)}
    assert endings == {True, False}
