import dataclasses
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from mochiface.core.model.errors import MochifaceError
from mochiface.packs import trash
from mochiface.packs.home import BUILT_IN
from mochiface.packs.library import load_packs
from mochiface.packs.theme_import import import_theme
from mochiface.paint.films import Reel, read_film


@pytest.fixture
def pack(tmp_path):
    """Makes a pack of these files. GIFs move, and each still is as red as its place in the list."""

    def make(*names, size=(16, 16)):
        for index, name in enumerate(names):
            path = tmp_path / "pack" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            image = Image.new("RGB", size, (index, 0, 0))
            more = [Image.new("RGB", size, "blue")] if path.suffix.lower() == ".gif" else []
            image.save(path, save_all=bool(more), append_images=more)
        return tmp_path / "pack"

    return make


def served(report):
    return {role.expression: role.source for role in report.roles if not role.falls_back_to}


def images(home):
    return json.loads((home / "themes/mine/theme.json").read_text())["images"]


def reds(path):
    reel = Reel(path)
    return [reel.picture(index).getpixel((0, 0))[0] for index in range(len(reel.cels))]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_pack_is_installed_with_near_fallbacks_and_a_report_of_every_expression(pack, home):
    source = pack("Idle.GIF", "HAPPY.gif", "anger.webp", "logo.png")
    report = import_theme(source, "mine")
    assert served(report) == {"neutral": "Idle.GIF", "happy": "HAPPY.gif", "angry": "anger.webp"}
    assert images(home)["laughing"] == images(home)["happy"] == "happy.gif"
    assert "talking" not in images(home)
    assert (home / "themes/mine/neutral.gif").read_bytes() == (source / "Idle.GIF").read_bytes()
    roles = {role.expression: role for role in report.roles}
    assert len(roles) == 33
    assert (roles["neutral"].state, roles["neutral"].frames) == ("idle", 2)
    assert (roles["talking"].falls_back_to, roles["talking"].image) == ("neutral", "neutral.gif")
    assert list(json.loads(json.dumps(dataclasses.asdict(report)))["unused"]) == ["logo.png"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["staticstate.gif", "scare.gif", "buxue.gif"], ["neutral", "shocked", "suspicious"]),
        (["SlowBlink.gif", "Look Around.gif", "开心.gif"], ["slow_blink", "look", "happy"]),
        (["cool_cat_sad.gif", "cool_cat_cool_wink.gif"], ["sad", "winking"]),
        (["01-idle.png", "02-speak@2x.png", "03-cry_128x64.png"], ["neutral", "talking", "crying"]),
        (["p/Sad/anim.gif", "p/love/240x240/a.png"], ["sad", "loving"]),
    ],
)
def test_names_are_read_as_people_write_them(pack, names, expected):
    assert served(import_theme(pack(*names), "mine")) == dict(zip(expected, names, strict=True))


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("happy.gif", "smile.gif"),
        ("smile.gif", "very_happy.gif"),
        ("happy.gif", "happy.png"),
        ("happy.gif", "happy_4x.gif"),
        ("happy_1.gif", "happy_2.gif"),
    ],
)
def test_the_plainer_name_wins_and_the_other_is_reported(pack, winner, loser):
    report = import_theme(pack(loser, winner), "mine")
    assert served(report) == {"happy": winner}
    assert report.unused == {loser: f"{winner} serves happy"}


@pytest.mark.parametrize(
    "pattern",
    ["happy_{0}.png", "Happy/{0}.png", "a/happy/frames/img{0:03}.bmp", "happy/{0}_layer {0}.PNG"],
)
def test_numbered_frames_become_one_film_in_natural_order(pack, home, pattern):
    source = pack(*(pattern.format(number) for number in range(1, 13)), "idle.gif")
    import_theme(source, "mine", frames_per_second=20)
    film = home / "themes/mine" / images(home)["happy"]
    assert reds(film) == list(range(12))
    assert read_film(film).ends_ms[-1] == 600
    with Image.open(film) as other_reader:
        pages = ImageSequence.Iterator(other_reader)
        assert [page.getpixel((0, 0))[0] for page in pages] == list(range(12))


def test_frames_from_a_gif_splitter_keep_their_delays(pack, home):
    import_theme(pack("frame_0_delay-0.04s.png", "frame_1_delay-0.5s.png"), "mine")
    assert read_film(home / "themes/mine/neutral.png").ends_ms == (40, 540)


def test_frames_of_mixed_sizes_share_the_largest(pack, home):
    pack("sad_1.png", size=(16, 8))
    pack("sad_2.png", size=(32, 16))
    import_theme(pack("sad_3.png", size=(5, 20)), "mine")
    reel = Reel(home / "themes/mine/sad.png")
    assert (reel.size, len(reel.cels)) == ((32, 20), 3)


def test_one_still_in_two_sizes_is_not_a_film(pack):
    pack("sad_64.png", size=(64, 64))
    report = import_theme(pack("sad_128.png", size=(128, 128)), "mine")
    assert served(report) == {"sad": "sad_64.png"}


def test_a_pack_with_no_known_name_still_gives_a_face(pack, home):
    report = import_theme(pack("a_preview.png", "mochi.gif"), "mine")
    assert images(home) == {"neutral": "neutral.gif"}
    assert {role.source for role in report.roles} == {"mochi.gif"}


def test_a_zip_from_a_mac_imports_like_its_folder(pack, tmp_path):
    source = pack("Pack/idle.gif", "Pack/sad/1.png", "Pack/sad/2.png", "__MACOSX/Pack/happy.gif")
    (source / "Pack/._angry.gif").write_text("resource fork")
    archive = Path(shutil.make_archive(tmp_path / "pack", "zip", source))
    expected = {"neutral": "Pack/idle.gif", "sad": "Pack/sad/1.png to 2.png"}
    assert served(import_theme(archive, "a")) == served(import_theme(source, "b")) == expected


def test_a_theme_is_replaced_only_when_asked_and_then_whole(pack, home):
    source = pack("idle.gif", "sad.gif")
    import_theme(source, "mine")
    before = contents(home)
    (source / "sad.gif").unlink()
    with pytest.raises(MochifaceError, match="already a theme"):
        import_theme(source, "mine")
    assert contents(home) == before
    import_theme(source, "mine", replace=True)
    assert {p.name for p in contents(home / "themes")} == {"mine", "theme.json", "neutral.gif"}


def test_a_pack_that_is_imported_over_itself_can_be_had_back(pack, home):
    source = home / "themes/mine"
    shutil.copytree(pack("idle.gif", "logo.png", "sad/1.png", "sad/2.png"), source)
    before = contents(source)
    import_theme(source, "mine", replace=True)
    (item,) = trash.list_trash(home)
    trash.restore(home, item.id, replace=True)
    assert contents(source) == before


@pytest.mark.parametrize("file", ["themes/mine.json", "themes/Mine/theme.json"])
def test_a_name_is_taken_however_its_file_is_spelled(pack, home, write, file):
    write(file, {"glow": 0})
    with pytest.raises(MochifaceError, match="already a theme"):
        import_theme(pack("idle.gif"), "mine")
    import_theme(pack("idle.gif"), "mine", replace=True)
    packs = load_packs(home)
    assert packs.library.themes["mine"].films
    assert not packs.problems


def test_a_refused_pack_leaves_nothing_behind(pack, home):
    def refused(reason, name="mine", **options):
        with pytest.raises(MochifaceError, match=reason):
            import_theme(source, name, **options)
        assert contents(home) == {}

    source = pack("idle.gif", "sad.png")
    refused("cannot be the name", "../mine")
    refused("frame rate", frames_per_second=0)
    data = (source / "sad.png").read_bytes()
    start = data.index(b"IDAT") + 4
    (source / "sad.png").write_bytes(data[:start] + bytes(8) + data[start + 8 :])
    refused(r"use sad\.png: it is damaged")
    pack("sad.png", size=(2049, 1))
    refused(r"sad\.png.*2,048 px")
    (source / "sad.png").unlink()
    for number in range(2001):
        (source / f"sad_{number}.png").touch()
    refused("2,000 frames")
    shutil.rmtree(source)
    source.mkdir()
    refused("no GIF")


@pytest.mark.parametrize("has_old_theme", [False, True])
def test_a_failure_at_the_last_step_changes_nothing(pack, home, monkeypatch, has_old_theme):
    if has_old_theme:
        import_theme(pack("idle.gif"), "mine")
    before, rename = contents(home), Path.rename

    def failing(path, target):
        if Path(target).is_relative_to(home / "themes") and any(path.rglob("sad.gif")):
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(MochifaceError, match="No space left"):
        import_theme(pack("sad.gif"), "mine", replace=True)
    assert contents(home) == before


def test_no_word_has_two_meanings_and_every_fallback_exists():
    table = json.loads((BUILT_IN / "synonyms.json").read_bytes())
    words = [word for name, entry in table.items() for word in (name, *entry["synonyms"])]
    assert len(words) == len(set(words))
    assert {name for entry in table.values() for name in entry["fallbacks"]} <= set(table)
