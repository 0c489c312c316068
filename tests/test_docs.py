"""The docs say what the product does."""

import re
import runpy
from pathlib import Path
from typing import get_args

import pytest
import typer

from mochiface.cli.commands import app
from mochiface.core.model.events import EVENTS
from mochiface.core.model.poses import POSE_FIELDS
from mochiface.core.model.settings import SETTINGS
from mochiface.packs.icons import built_in_icons
from mochiface.packs.modes import ModeSpec
from mochiface.packs.voices import VoiceSpec
from mochiface.runtime.catalog import BROWSER, body_names, load_plugin
from mochiface.runtime.settings import Settings

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "benchmarks" / "README.md", *MANUAL]


def read(*pages):
    return "\n".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(command, name="mochiface"):
    if not hasattr(command, "commands"):
        return [name]
    groups = command.commands.items()
    return [each for word, inner in groups for each in commands(inner, f"{name} {word}")]


def settings_in(kind):
    """The names of a model's fields, and of the fields of the models inside it."""
    for inner in get_args(kind):
        yield from settings_in(inner)
    for name, field in getattr(kind, "model_fields", {}).items():
        yield name
        yield from settings_in(field.annotation)


def test_the_generated_parts_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL if f"](docs/{page.name}) |" not in readme] == []


def test_every_command_is_listed():
    names, listed = commands(typer.main.get_command(app)), read("commands.md")
    assert "mochiface sound split" in names
    assert [name for name in names if not re.search(f"`{name}[` ]", listed)] == []


def test_every_setting_is_on_the_settings_page_or_one_that_it_links_to():
    text = read("settings.md", *re.findall(r"\]\(([\w-]+\.md)", read("settings.md")))
    models = [load_plugin(name).settings for name in body_names() if name != BROWSER]
    names = {name for model in (Settings, *models) for name in settings_in(model)}
    assert {"follow_up_seconds", "trusted", "pan_pin"} <= names
    missing = {name for name in names if not re.search(rf"[`.\[]{name}[`.\] ]", text)}
    assert missing == {"character", "sections"}  # These two are not names in the file.


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("events.md", EVENTS),
        ("notes.md", built_in_icons()),
        ("settings.md", SETTINGS),
        ("modes.md", ModeSpec.model_fields),
        ("speaking.md", VoiceSpec.model_fields),
        ("faces.md", [re.sub("_(left|right)", "", field[0]) for field in POSE_FIELDS]),
    ],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", ["faces.md", "modes.md", "speaking.md"])
def test_the_json_examples_pass_check(page, command, tmp_path):
    examples = re.findall(
        r"```json\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL
    )
    assert examples
    for example in examples:
        (tmp_path / "example.json").write_text(example, "utf-8")
        result = command("check", tmp_path / "example.json")
        assert (result.code, result.err) == (0, "")


@pytest.mark.parametrize("loader", ["load_packs", "load_shelf"], ids=["today", "0.1.0"])
def test_the_export_example_runs(loader, capsys):
    page = (ROOT / "docs" / "exports.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example.replace("load_packs", loader).replace("(240, 240)", "(16, 16), fps=1"))
    assert "happy.gif" in capsys.readouterr().out
