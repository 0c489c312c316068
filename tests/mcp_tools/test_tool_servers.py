"""`[mcp.NAME]` servers, against the SDK's own server on both transports."""

import json
import subprocess
import sys

import httpx
import pytest

from mochiface import MochifaceError
from mochiface.bridges.mcp import connection, tool_servers
from mochiface.models.protocols import ToolCall
from mochiface.runtime.settings import load_settings
from mochiface.skills import tool_sources
from tests.driving import until
from tests.mcp_tools import house
from tests.voice.servers import call, free_port


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(tool_servers, "FIRST_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(tool_servers, "LONGEST_RETRY_SECONDS", 0.2)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "calls"


def over_http(url, key=house.KEY, name="house"):
    return f'[mcp.{name}]\nurl = "{url}"\nkey = "{key}"\n'


def over_stdio(*arguments, name="house"):
    command, args = json.dumps(sys.executable), json.dumps([*map(str, arguments)])
    env = '{ HOUSE_TOKEN = "token-9932", PORT = 80 }'
    return f"[mcp.{name}]\ncommand = {command}\nargs = {args}\nenv = {env}\n"


@pytest.fixture(params=["http", "json", "stdio"])
def section(request, log):
    if request.param == "stdio":
        yield over_stdio(house.__file__, log)
    else:
        with house.serving(log, json_response=request.param == "json") as url:
            yield over_http(url)


def add(rig, section):
    with (rig.home / "settings.toml").open("a") as file:
        file.write("\n" + section)
    rig.edit({})


def reach(rig, state):
    sources = rig.brain.skills.sources
    until(lambda: [each.state for each in sources.all] == [state], 60)


def use(rig, name, /, **arguments):
    calling = rig.brain.skills.call_tool(ToolCall("1", name, json.dumps(arguments)))
    return rig.runtime.tasks.submit(calling).result().data


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_a_server_lends_its_tools_within_limits(start, llm, section, log, monkeypatch):
    rig = start()
    add(rig, section)
    reach(rig, "ready")
    llm.replies = [call("temperature", '{"room": "hall"}'), call("turn_on", '{"name": "heater"}')]
    question = rig.ask("Heat the hall if it is cold").reply
    assert question == 'Shall I have house run "turn on", with name: heater?'
    assert llm.requests[-1]["messages"][-1]["content"].startswith("19 degrees")
    assert log.read_text() == '["temperature", "hall"]\n'
    rig.ask("Yes")
    assert log.read_text().splitlines()[1:] == ['["turn_on", "heater", 100]']

    assert use(rig, "complain").endswith("Bad token [hidden]")
    assert "room" in use(rig, "temperature", room=[])
    assert use(rig, "flood", size=100_000) == "x" * 12_000 + " [88000 more characters are cut]"
    with monkeypatch.context() as patch:
        patch.setattr(tool_sources, "CALL_SECONDS", 0.1)
        assert "No answer came in time" in use(rig, "hang")
    assert "xxx" not in use(rig, "flood", size=5_000_000)
    until(lambda: use(rig, "flood", size=1) == "x", 60)


def test_a_dead_server_is_a_warning_and_is_tried_again(start, log):
    rig, port = start(), free_port()
    add(rig, over_http(f"http://127.0.0.1:{port}/mcp"))
    for _ in range(2):
        reach(rig, "failed")
        assert "The tool server house cannot be reached" in rig.warnings
        assert rig.ask("Tell me a story").reply == "Fine."
        with house.serving(log, port):
            reach(rig, "ready")
            assert (rig.warnings, use(rig, "flood", size=1)) == ("", "x")
        assert "not known whether the tool ran" in use(rig, "flood", size=1)


def test_a_server_of_the_older_protocol_works(start, log, monkeypatch):
    client = connection.Client
    monkeypatch.setattr(connection, "Client", lambda *a, **k: client(*a, **k, mode="legacy"))
    with house.serving(log) as url:
        add(rig := start(), over_http(url))
        reach(rig, "ready")
        assert use(rig, "flood", size=1) == "x"
        rig.robot.close()


def test_a_program_follows_the_settings_and_ends_with_the_robot(start, log):
    rig = start()
    add(rig, over_stdio(house.__file__, log, "--stubborn"))
    reach(rig, "ready")
    first = use(rig, "pid")
    rig.edit({"mcp.house.trusted": True})
    reach(rig, "ready")
    assert (is_running(first), use(rig, "turn_on", name="fan")) == (False, '{"success": true}')
    second = use(rig, "pid")
    rig.robot.close()
    assert not is_running(second)


_KILLED_ROBOT = """
import sys, time
from mochiface import Robot
robot = Robot(body=[], brain=True)
while not (tool := robot.brain.skills.sources.offered.get("pid")):
    time.sleep(0.05)
print(robot._runtime.tasks.submit(tool.call({})).result(), flush=True)
robot.wait()
"""


def test_a_program_ends_even_if_the_robot_is_killed(silent_home, log):
    with (silent_home / "settings.toml").open("a") as file:
        file.write(over_stdio(house.__file__, log, "--stubborn"))
    with subprocess.Popen([sys.executable, "-c", _KILLED_ROBOT], stdout=subprocess.PIPE) as robot:
        try:
            pid = int(robot.stdout.readline())
            assert is_running(pid)
        finally:
            robot.kill()
    until(lambda: not is_running(pid))


def test_requests_cannot_name_a_program_or_see_a_key(start, log):
    rig = start(serve=True)
    with house.serving(log) as url, httpx.Client(base_url=rig.robot.url, trust_env=False) as page:
        add(rig, over_http(url) + over_stdio("-c", "exit('arg-7710')", name="shed"))
        until(lambda: [s.state for s in rig.brain.skills.sources.all] == ["ready", "failed"], 60)

        def patch(changes):
            version = page.get("/api/settings").json()["version"]
            return page.patch("/api/settings", json={"changes": changes, "version": version})

        before = (rig.home / "settings.toml").read_text()
        for name in ("new.command", "shed.command", "shed.args", "shed.env.X", "shed.env"):
            assert "editing settings.toml" in patch({f"mcp.{name}": "x"}).json()["detail"]
        assert patch({"mcp.shed.args": None}).status_code == 422
        assert patch({"mcp.new": {"command": "x"}}).status_code == 422
        assert (rig.home / "settings.toml").read_text() == before

        shown = "".join(page.get(f"/api/{each}").text for each in ("settings", "skills", "state"))
        assert not any(each in shown for each in (house.KEY, "token-9932", "arg-7710"))
        listing = page.get("/api/skills").json()
        needs_yes = {each["name"]: each["needs_yes"] for each in listing["servers"][0]["tools"]}
        assert (needs_yes["temperature"], needs_yes["turn_on"]) == (False, True)
        assert "has stopped" in listing["servers"][1]["problem"]
        assert "timer" in [each["name"] for each in listing["skills"]]

        assert patch({"mcp.house.trusted": True}).json()["values"]["mcp.house.trusted"]
        elsewhere = url.replace("127.0.0.1", "localhost")
        patch({"mcp.house.url": elsewhere, "mcp.shed": None}).raise_for_status()
        saved = load_settings(rig.home).mcp["house"]
        assert (saved.key.get_secret_value(), saved.trusted) == ("", False)
        until(lambda: "Check its key" in rig.warnings and "shed" not in rig.warnings)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[mcp]\nurl = "http://a"', r"\[mcp\.home\]"),
        ("[mcp.a]\ntrusted = true", "either a url or a command"),
        ('[mcp.a]\ncommand = "x"\nkey = "k"', "in env"),
        ('[mcp.a]\ncommand = "x"\nargs = "-y z"', "args: .* list"),
        ('[mcp.a]\ncomand = "x"', "Did you mean 'command'"),
        ('[mcp.a]\ncommand = "x"\nmode = "cat"', "Move it above"),
    ],
)
def test_a_mistake_in_the_file_is_named(home, write, text, advice):
    write("settings.toml", text)
    with pytest.raises(MochifaceError, match=advice):
        load_settings(home)


def test_the_doctor_tries_each_server(write, command, log):
    with house.serving(log) as url:
        sections = [
            over_http(url, name="good"),
            over_http(url, "wrong", name="locked"),
            over_http(url + "x", name="astray"),
            '[mcp.absent]\ncommand = "no-such-program --flag"\n',
        ]
        write("settings.toml", '[speaker]\ndevice = "none"\n' + "".join(sections))
        report = " ".join(command("doctor").out.split())
    assert "ok mcp.good The server answers, with 6 tools." in report
    assert "fault mcp.locked The tool server does not let this robot in. Check its key." in report
    assert "fault mcp.astray The tool server does not answer as an MCP server." in report
    assert "fault mcp.absent The tool server has a command that cannot be found." in report
    assert "warning mcp Only a language model on a server can use these tools." in report
    assert not log.exists()


def test_a_robot_with_no_server_does_not_load_the_sdk(silent_home):
    script = (
        "import sys, mochiface; mochiface.Robot(brain=True, port=0, open_page=False).close(); "
        "print('mcp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stdout == b"False\n"
