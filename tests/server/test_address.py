import json
import subprocess
import sys
from itertools import permutations, product

import pytest

from mochiface import Robot
from mochiface.server.address import announce, announced, withdraw

ANNOUNCER = """
import sys
from pathlib import Path
from mochiface.server.address import announce, withdraw
home, url = Path(sys.argv[1]), sys.argv[2]
announce(home, url)
print(flush=True), input()
withdraw(home, url)
"""


def test_commands_find_the_first_robot_after_a_second_has_closed(silent_home, command):
    with Robot(mode="cat", port=0, open_page=False):
        with Robot(mode="hal", port=0, open_page=False):
            assert command("mode").out == "hal\n"
        assert command("mode").out == "cat\n"
        assert command("say", "Hello").code == 0
    assert "No robot is running" in command("say", "Hello").err


@pytest.mark.parametrize("order", list(permutations("abc")))
def test_the_newest_that_is_left_is_found_in_any_order_of_closing(home, order):
    left = list("abc")
    for url in left:
        announce(home, url)
    for url in order:
        assert announced(home) == json.loads((home / "running.json").read_text())["url"] == left[-1]
        withdraw(home, url)
        left.remove(url)
    assert announced(home) is None
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize(("first", "kills"), list(product("ab", ["ab", "a", "b"])))
def test_a_robot_that_was_killed_is_never_given(home, first, kills):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    robots = {}
    for url in "ab":
        robots[url] = subprocess.Popen([sys.executable, "-c", ANNOUNCER, home, url], **pipes)
        robots[url].stdout.readline()
    for url in (first, "ab".replace(first, "")):
        robot = robots.pop(url)
        if url in kills:
            robot.kill()
        robot.communicate(b"\n")
        assert announced(home) == next(iter(robots), None)
    announce(home, "c")
    withdraw(home, "c")
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize("content", ["", "[]", '{"url": "old"}', '{"url": 1, "earlier": 2}'])
def test_a_stale_or_damaged_list_is_replaced(home, write, content):
    write("running.json", content)
    announce(home, "a")
    assert announced(home) == "a"
    withdraw(home, "a")
    assert announced(home) is None
