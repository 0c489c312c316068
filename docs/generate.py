"""Makes the parts of the docs that come from the product: diagram, recipes and pictures.

Run: python docs/generate.py
"""

import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from PIL import Image

from mochiface.cli.commands import app
from mochiface.core.mind.transitions import NAMED, STAY, TABLE, UNLESS_ERROR
from mochiface.export.pictures import contact_sheet
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.paint.images import Painter
from mochiface.testing import Simulation

DOCS = Path(__file__).parent
IMAGES = DOCS / "images"


def state_diagram():
    """What holds in every state but error is drawn once, from the box around them."""
    arrows = defaultdict(list)
    for state, row in TABLE.items():
        for event, target in row.items():
            source = "working" if UNLESS_ERROR.get(event) == target else state
            if target not in (STAY, NAMED) and event not in arrows[source, target]:
                arrows[source, target].append(event)
    lines = ["```mermaid", "stateDiagram-v2", '    state "any state but error" as working']
    lines.append("    [*] --> idle")
    lines += [f"    {a} --> {b}: {', '.join(events)}" for (a, b), events in arrows.items()]
    return "\n".join([*lines, "```"])


def gallery(packs):
    sections = []
    for kind in ("expression", "scene"):
        rows = [f"## {kind.title()}s", "", "| | Name | |", "|---|---|---|"]
        for name, entry in packs.entries[kind].items():
            words = " ".join([entry.spec.description, *getattr(entry.spec, "emoji", ())])
            rows.append(f"| ![{name}](images/{kind}s/{name}.gif) | `{name}` | {words} |")
        sections.append("\n".join(rows))
    return "\n\n".join(sections)


def recipes():
    """A link that stands alone above a block of code names the file that fills the block."""
    block = re.compile(r"^(\[(examples/\S+)\]\(\S+\)\n\n```\w+\n).*?^```", re.DOTALL | re.MULTILINE)
    return block.sub(
        lambda found: f"{found[1]}{(DOCS.parent / found[2]).read_text('utf-8')}```",
        (DOCS / "recipes.md").read_text("utf-8"),
    )


def pages():
    """Each page that has a generated part, as it should be."""
    parts = {"states.md": state_diagram(), "gallery.md": gallery(load_packs())}
    between = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)
    return {DOCS / "recipes.md": recipes()} | {
        DOCS / name: between.sub(lambda _, part=part: part + "\n", (DOCS / name).read_text("utf-8"))
        for name, part in parts.items()
    }


def notes():
    shown = [
        {"text": "4:59 pasta", "icon": "timer", "progress": 0.7},
        {"text": "Backing up photos", "progress": 0.4, "status": "working"},
        {"text": "May I run the tests?", "status": "waiting"},
        {"text": "Build passed", "status": "done"},
    ]
    sheet = Image.new("RGB", (264 * len(shown) - 8, 264), "gray")
    for index, fields in enumerate(shown):
        with Simulation() as robot:
            robot.show(**fields)
            robot.advance(1.2)
            sheet.paste(robot.image((256, 128), color=True), (264 * index, 0))
            sheet.paste(robot.image().resize((256, 128)), (264 * index, 136))
    return sheet


def pictures():
    def run(*arguments):
        app([str(argument) for argument in (*arguments, "--replace")], standalone_mode=False)

    packs = load_packs()
    for name in packs.library.expressions:
        run("render", name, "-o", IMAGES / "expressions" / f"{name}.gif")
    for name in packs.library.scenes:
        run("render", "--scene", name, "-o", IMAGES / "scenes" / f"{name}.gif")
    run("render", "--all", "--color", "--size", "192x96", "-o", IMAGES / "all.png")
    script = DOCS.parent / "examples" / "hello.jsonl"
    film = ("--gif", IMAGES / "face.gif", "--color", "--size", "384x192")
    run("replay", script, "--until-ms", 14_400, *film)
    modes = {name: Studio(packs, name).state("idle").still() for name in packs.library.modes}
    contact_sheet(modes, Painter((192, 96), color=True), columns=5).save(IMAGES / "modes.png")
    themes = {
        name: Studio(packs, "mochi", {"theme": name}).state("idle").still()
        for name, theme in packs.library.themes.items()
        if theme.shading
    }
    contact_sheet(themes, Painter((240, 240), color=True), columns=4).save(IMAGES / "themes.png")
    notes().save(IMAGES / "notes.png")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["MOCHIFACE_HOME"] = empty
        pictures()
