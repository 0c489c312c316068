"""What to do with each export. The command, the page and the README all give these steps."""

import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

README = "README.txt"


@dataclass(frozen=True)
class Step:
    """`code` is a command or some lines of a program, if the step has any."""

    text: str
    code: str = ""


FOR_BOARD = [
    Step("Put MicroPython 1.24 or later on the board. If it has PSRAM, use the SPIRAM build."),
    Step("Open config.py, and set the pins of your screen. Wi-Fi is needed only for the clock."),
    Step(
        "Plug the board in, and run this in the folder that holds config.py. It replaces any "
        "main.py and config.py on the board, so leave config.py out to keep the board's own.",
        "pip install mpremote\nmpremote cp -r lib mochidata main.py config.py :",
    ),
    Step("Restart the board, and the face appears.", "mpremote reset"),
]


def for_gifs(first: str) -> list[Step]:
    return [
        Step("Open a GIF in a browser to see it. Each is a loop, named after what it shows."),
        Step(
            "For a xiaozhi board, add them to its assets generator as custom emoji. The xiaozhi "
            "export does that for you, from a backup of the board."
        ),
        Step(
            "For your own LVGL 9 program, turn on LV_USE_GIF, copy them to the board's file "
            "system, and play one. S is the letter that you gave that file system.",
            "lv_obj_t *face = lv_gif_create(lv_screen_active());\n"
            f'lv_gif_set_src(face, "S:/{first}.gif");',
        ),
    ]


def for_xiaozhi(file: str) -> list[Step]:
    write = "esptool --port PORT write-flash OFFSET"
    return [
        Step("Keep the backup that you made this from. It is your only way back."),
        Step(
            f"Write {file} to the board. PORT is the board's, such as /dev/ttyACM0 or COM3. "
            "OFFSET is where you read the backup from: usually 0x800000 with 16 MB of flash, and "
            "0x600000 with 8 MB. Before version 5, esptool spells the command write_flash.",
            f"{write} {shlex.quote(file)}",
        ),
        Step("Restart the board. The faces suit its dark theme, unless you chose a background."),
        Step("To go back, write your backup to the same place.", f"{write} backup.bin"),
    ]


def for_header(stem: str) -> list[Step]:
    return [
        Step("In the Arduino IDE, install the library Adafruit SSD1306, or else U8g2."),
        Step(
            f"Start a new sketch, and paste in examples/{stem}_adafruit_gfx.ino or "
            f"examples/{stem}_u8g2.ino."
        ),
        Step(f"Copy {stem}.h into the sketch's folder."),
        Step("Wire an I2C SSD1306 screen to the board's SDA and SCL pins, and upload the sketch."),
    ]


def for_lvgl(stem: str, first_literal: str, as_gifs: bool) -> list[Step]:
    widget = "gif" if as_gifs else "animimg"
    memory = " Playing a GIF takes 25 KB and up to 5 bytes a pixel, so raise LV_MEM_SIZE."
    return [
        Step(f"Add {stem}.c and {stem}.h to your LVGL 9 project."),
        Step(f"In lv_conf.h, turn on LV_USE_{widget.upper()}.{memory if as_gifs else ''}"),
        Step(
            "Make a widget, and play a face by its name.",
            f'#include "{stem}.h"\n'
            f"lv_obj_t *face = lv_{widget}_create(lv_screen_active());\n"
            f"mochiface_play(face, mochiface_find({first_literal}));",
        ),
    ]


def numbered(steps: Sequence[Step]) -> str:
    """As plain text, 80 columns wide."""
    paragraphs = []
    for number, step in enumerate(steps, 1):
        paragraphs.append(
            textwrap.fill(step.text, 80, initial_indent=f"{number}. ", subsequent_indent="   ")
        )
        if step.code:
            paragraphs.append(textwrap.indent(step.code, " " * 7))
    return "\n".join(paragraphs)


def readme(steps: Sequence[Step]) -> bytes:
    return (
        f"Exported by mochiface\n\nWhat to do next\n\n{numbered(steps)}\n\n"
        "These files have been tested on a computer, and not yet on a real board.\n"
        "The manual has more, in docs/exports.md and docs/esp32.md.\n"
    ).encode()
