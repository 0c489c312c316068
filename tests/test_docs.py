"""The docs say what the product does."""

import re
import runpy
from pathlib import Path

import pytest

from mochiface.core.model.events import EVENTS
from mochiface.core.model.poses import POSE_FIELDS
from mochiface.core.model.settings import SETTINGS
from mochiface.packs.icons import built_in_icons
from mochiface.packs.modes import ModeSpec
from mochiface.packs.voices import VoiceSpec

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_generated_parts_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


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
