import pytest
from PIL import Image, ImageSequence

from mochiface.export.portraits import Studio
from tests.driving import bits


@pytest.fixture
def render(command, tmp_path):
    def run(*arguments, name="face.png"):
        result = command("render", *arguments, "-o", tmp_path / name)
        assert result.code == 0, result.err
        return Image.open(tmp_path / name)

    return run


def test_a_pose_is_the_two_eyes_alone_in_one_bit(render):
    picture = render("--pose", '{"width": 20, "height": 10}', "--mode", "cat")
    assert (picture.size, picture.mode, picture.getbbox()) == ((128, 64), "1", (30, 21, 98, 31))


def test_options_change_the_picture(render):
    choices = [
        ["happy"],
        ["happy", "--mode", "k9"],
        ["happy", "--at-ms", 150],
        ["--state", "sad"],
        ["--state", "sad", "--theme", "plain"],
        ["--scene", "merge"],
        ["--scene", "clock", "--clock", "12:34"],
    ]
    assert len({render(*choice).tobytes() for choice in choices}) == len(choices)
    assert render("😊").tobytes() == render("happy").tobytes()
    color = render("neutral", "--mode", "hal", "--color", "--size", "320x240")
    assert (color.size, color.getpixel((52, 105))) == ((320, 240), (255, 42, 31))


@pytest.mark.parametrize("name", ["face.gif", "face.WEBP"])
def test_a_scene_loops_at_its_own_length(render, name):
    film = render("--scene", "bounce", name=name)
    assert (
        sum((frame.load(), frame.info["duration"])[1] for frame in ImageSequence.Iterator(film))
        == 1660
    )
    assert film.info["loop"] == 0


def test_every_loop_ends_where_it_begins(packs):
    studio = Studio(packs, "mochi")
    for name in packs.library.expressions:
        pictures = [bits(frame) for frame, _ in studio.expression(name).loop()]
        steps = [
            (a ^ b).bit_count() for a, b in zip(pictures, pictures[1:] + pictures[:1], strict=True)
        ]
        assert 0 < max(steps[:-1]) >= steps[-1] * 0.8, name


def test_the_contact_sheet_has_a_cell_for_every_look(render):
    assert render("--all").size == (6 * 138 + 10, 8 * 95 + 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one of"),
        (["happy", "--all"], "Give one of"),
        (["hapy"], "Did you mean 'happy'"),
        (["--scene", "merg"], "Did you mean 'merge'"),
        (["--state", "idel"], "Did you mean 'idle'"),
        (["happy", "--theme", "plane"], "Did you mean 'plain'"),
        (["--pose", '{"width": 1e9}'], "--pose: width must be"),
        (["--pose", "{width: 3}"], "--pose: Not valid JSON"),
        (["happy", "--size", "big"], "WIDTHxHEIGHT"),
        (["happy", "--size", "90000x90000"], "Cannot draw"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(command, tmp_path, arguments, message):
    result = command("render", *arguments, "-o", tmp_path / "face.png")
    assert (result.code, (tmp_path / "face.png").exists()) == (1, False)
    assert message in result.err


def test_a_file_that_cannot_be_written_is_named(command, tmp_path):
    (tmp_path / "face.png").mkdir()
    result = command("render", "happy", "-o", tmp_path / "face.png")
    assert (result.code, result.err.partition(": ")[0]) == (1, str(tmp_path / "face.png"))
