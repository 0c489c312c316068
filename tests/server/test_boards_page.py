"""The card for xiaozhi boards."""

from playwright.sync_api import expect

from mochiface import Robot
from tests.voice.xiaozhi.firmware import Firmware


def test_a_board_is_let_in_given_a_mode_and_removed(silent_home, visit):
    with Robot(port=0, brain=True, open_page=False) as robot:
        page = visit(f"{robot.url}/#settings/devices")
        card = page.get_by_role("region", name="xiaozhi boards")
        card.get_by_label("Let xiaozhi boards connect").check()
        expect(card).to_contain_text("--host 0.0.0.0")
        board = Firmware(robot.url)
        card.get_by_label("The code that the board shows").fill(board.boot()["activation"]["code"])
        card.get_by_role("button", name="Pair").click()
        expect(card).to_contain_text(board.mac)
        with page.expect_response(lambda response: response.request.method == "PUT") as switched:
            card.get_by_label("Board's mode").select_option("cat")
        assert (switched.value.json()["mode"], robot.mode) == ("cat", "mochi")
        expect(card.locator("img")).to_have_js_property("naturalWidth", 192)

        card.get_by_role("button", name="Remove this board").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(card).not_to_contain_text(board.mac)
        assert "activation" in board.boot()
        page.close()
