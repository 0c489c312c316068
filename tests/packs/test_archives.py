import stat
import struct
import zipfile

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.archives import opened_pack, unpack_zip


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def patch_directory(path, offset, layout, value):
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if not p.is_dir())


@pytest.fixture
def out(tmp_path):
    folder = tmp_path / "deep" / "out"
    folder.mkdir(parents=True)
    return folder


def test_a_zip_is_a_folder_until_the_block_ends_without_clutter_or_links(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {"a/": "", "./a/b.txt": "b", "c\\d.txt": "d", "__MACOSX/a/x": "", "a/.x": ""}
    with opened_pack(zipped(tmp_path / "p.zip", {**members, link: "a"})) as folder:
        assert files(folder) == ["a/b.txt", "c/d.txt"]
        assert (folder / "a/b.txt").read_text() == "b"
    assert not folder.exists()


def test_a_folder_is_used_where_it_is(out):
    with opened_pack(out) as folder:
        assert folder == out
    assert out.exists()


def test_unmarked_utf8_names_are_read_as_such(tmp_path, out):
    archive = zipped(tmp_path / "p.zip", {"开心.gif": "x"})
    patch_directory(archive, 8, "<H", 0)
    data = bytearray(archive.read_bytes())
    data[6:8] = bytes(2)
    archive.write_bytes(data)
    unpack_zip(archive, out)
    assert files(out) == ["开心.gif"]


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{tmp}/x", "C:/x"])
def test_a_path_that_leads_outside_refuses_the_whole_zip(tmp_path, out, name):
    archive = zipped(tmp_path / "p.zip", {"fine": "x", name.format(tmp=tmp_path): "x"})
    with pytest.raises(MochifaceError, match="leads outside"):
        unpack_zip(archive, out)
    assert files(tmp_path) == ["p.zip"]


def test_a_zip_over_200_mb_is_refused_before_anything_is_written(tmp_path, out):
    archive = zipped(tmp_path / "p.zip", {"big": "x", "small": "x"})
    patch_directory(archive, 24, "<I", 200_000_000)
    with pytest.raises(MochifaceError, match="200 MB"):
        unpack_zip(archive, out)
    assert files(out) == []


def test_a_member_cannot_unpack_to_more_than_it_declares(tmp_path, out):
    archive = zipped(tmp_path / "p.zip", {"big": bytes(1_000_000)})
    patch_directory(archive, 24, "<I", 10)
    with pytest.raises(MochifaceError, match="damaged"):
        unpack_zip(archive, out)
    assert (out / "big").stat().st_size <= 10


def test_what_cannot_be_unpacked_gets_a_reason(tmp_path, out):
    locked = zipped(tmp_path / "locked.zip", {"a": "x"})
    patch_directory(locked, 8, "<H", 1)
    (tmp_path / "text.zip").write_text("hello")
    reasons = {
        locked: "password",
        tmp_path / "text.zip": "not a zip",
        tmp_path / "absent.zip": "no folder or zip",
        zipped(tmp_path / "bz.zip", {"a": "x"}, zipfile.ZIP_BZIP2): "unusual",
        zipped(tmp_path / "clash.zip", {"a": "x", "a/b": "x"}): "Cannot unpack",
        zipped(tmp_path / "deep.zip", {"a/" * 40 + "b": "x"}): "deep",
    }
    for archive, reason in reasons.items():
        with pytest.raises(MochifaceError, match=reason), opened_pack(archive):
            pass
