"""A board with too little memory."""

import json

import pytest

from tests.board.rig import START
from tests.board.test_same_character import tour


@pytest.mark.parametrize("heap_kb", [190, 192, 200, 208])
def test_running_out_of_memory_is_reported_and_the_face_goes_on(rig, packs, heap_kb):
    events = tour(packs.library)
    until_ms = events[-1][0]
    run = rig.run([START, *events], until_ms, heap_kb=heap_kb)
    assert {error["name"] for error in run.errors} == {"memory"}
    assert run.pictures[-1][0] > until_ms - 10_000


@pytest.mark.parametrize("heap_kb", [96, 160])
def test_a_board_that_cannot_start_says_why(rig, heap_kb):
    with rig.start(heap_kb, rig.folder / "main.py", stdin=-3, stdout=-1, stderr=-2) as board:
        try:
            record = json.loads(board.communicate(timeout=60)[0])
        finally:
            board.kill()
    assert (record["kind"], record["name"]) == ("error", "memory")
    assert "PSRAM" in record["message"]
