"""POST /api/camera, and the pages that use it, with a video as Chromium's camera."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from mochiface.server import camera_api
from tests.driving import until
from tests.sight.room import jpeg, room

SWITCH = "See with this device's camera"


@pytest.fixture
def heard(robot):
    events = []
    for name in ("face_seen", "face_at", "face_lost"):
        robot.on(name, lambda event: events.append(event))
    return events


def comings(heard):
    return [each.event for each in heard if each.event != "face_at"]


def is_open(client):
    return client.get("/api/state").json()["camera_open"]


def faces(client, data):
    answer = client.post("/api/camera", content=data).raise_for_status().json()
    return sorted((round(face["x"], 1), round(face["y"], 1)) for face in answer["faces"])


def test_each_picture_is_answered_with_its_faces_and_none_is_kept(client, heard, home):
    files = set(home.rglob("*"))
    assert not is_open(client)
    for places in [[], [(0.5, -0.2)], [(-0.5, 0.3), (0.5, -0.2)], *[[], [(0, 0)]] * 6]:
        assert faces(client, jpeg(room(*places))) == places
    assert is_open(client)
    client.delete("/api/camera")
    until(lambda: comings(heard) == ["face_seen", "face_lost"])
    assert not is_open(client)
    assert set(home.rglob("*")) == files


def test_a_phones_photograph_is_turned_upright(client):
    exif = Image.Exif()
    exif[0x0112] = 6
    photograph = room((0.5, -0.2)).resize((2560, 1920)).rotate(90, expand=True)
    assert faces(client, jpeg(photograph, exif=exif, progressive=True, quality=50)) == [(0.5, -0.2)]


def test_a_camera_that_falls_silent_is_closed(client, heard, monkeypatch):
    monkeypatch.setattr(camera_api, "SILENCE_SECONDS", 0.05)
    faces(client, jpeg(room((0, 0))))
    until(lambda: comings(heard) == ["face_seen", "face_lost"] and not is_open(client))


def test_a_broken_or_oversized_picture_is_refused(client):
    whole, png = jpeg(room()), io.BytesIO()
    room().save(png, "PNG")
    size_at = whole.index(b"\xff\xc0") + 5
    for data, status, words in [
        (b"", 422, "whole JPEG"),
        (whole[:3], 422, "whole JPEG"),
        (whole[:170], 422, "whole JPEG"),
        (whole[:5000], 422, "whole JPEG"),
        (png.getvalue(), 422, "whole JPEG"),
        (whole[:size_at] + b"\xf0\x00" * 2 + whole[size_at + 4 :], 422, "4096 pixels"),
        (whole + b"\xff\xda" * 200, 422, "100 JPEG scans"),
        (whole + bytes(1_100_000), 413, "1 MB"),
    ]:
        answer = client.post("/api/camera", content=data)
        assert (answer.status_code, words in answer.text) == (status, True)
    assert not is_open(client)


def test_only_a_few_cameras_may_be_lent(client):
    picture = jpeg(Image.new("L", (8, 8)))
    answers = [client.post(f"/api/camera?id={n}", content=picture) for n in range(5)]
    assert [each.status_code for each in answers] == [200] * 4 + [422]


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    """Its camera sees someone who moves from side to side."""
    video = tmp_path_factory.mktemp("camera") / "room.mjpeg"
    video.write_bytes(b"".join(jpeg(room((x, 0))) * 30 for x in (0.5, 0.2, -0.2, -0.5)))
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-video-capture={video}", "--no-proxy-server", "--disable-gpu"]
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        yield browser
        browser.close()


def test_the_first_page_lends_its_camera_and_every_page_shows_it(robot, visit, heard):
    page, other = visit(robot.url), visit(f"{robot.url.rstrip('/')}/face")
    expect(page.get_by_label(SWITCH)).not_to_be_checked()
    expect(page.get_by_text("Camera open")).to_be_hidden()
    page.get_by_label(SWITCH).check()
    expect(page.get_by_text("It sees you.")).to_be_visible()
    for each in (page, other):
        expect(each.get_by_text("Camera open")).to_be_visible()
    until(lambda: {each.x > 0 for each in heard if each.event == "face_at"} == {True, False})
    page.get_by_label(SWITCH).uncheck()
    for each in (page, other):
        expect(each.get_by_text("Camera open")).to_be_hidden()
    until(lambda: comings(heard)[-1] == "face_lost")


def test_the_face_page_lends_its_camera_until_it_is_closed(robot, visit, client, heard):
    page = visit(f"{robot.url.rstrip('/')}/face")
    page.get_by_role("button", name="Switches").click()
    page.get_by_label(SWITCH).check()
    expect(page.get_by_text("Camera open")).to_be_visible()
    until(lambda: comings(heard))
    page.close()
    until(lambda: not is_open(client))


def test_a_camera_that_is_not_allowed_says_so(robot, visit):
    page = visit(robot.url)
    page.evaluate(
        "() => { navigator.mediaDevices.getUserMedia = async () => {"
        " throw new DOMException('', 'NotAllowedError') } }"
    )
    page.get_by_label(SWITCH).click()
    expect(page.get_by_text("not allowed to use the camera")).to_be_visible()
    expect(page.get_by_label(SWITCH)).not_to_be_checked()
