import pytest
from typer.testing import CliRunner

from mochiface import MochifaceError
from mochiface.cli.commands import app


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(app, ["doctor", *arguments])


def test_a_machine_with_no_bus_passes_when_no_body_needs_one(run):
    result = run()
    assert result.exit_code == 0
    subjects = {line.split()[1] for line in result.output.splitlines() if line[0] != " "}
    models = {"llm", "voice", "hearing", "understanding"}
    assert subjects == {"settings", "home", "files", "audio", "clock", *models}


def test_a_fault_is_printed_with_its_fix_and_fails_the_command(run, home):
    (home / "settings.toml").write_text("[oled]\ni2c_port = 250")
    result = run("--body", "ssd1306", "--body", "terminal")
    assert result.exit_code != 0
    assert isinstance(result.exception, MochifaceError)
    assert str(result.exception) == "Found 1 fault."
    problem, fix = result.output.partition("\nfault")[2].splitlines()[:2]
    assert "There is no /dev/i2c-250." in problem
    assert "raspi-config" in fix
