"""Reads the TOML of settings.toml, and words each common mistake with its fix.

No message repeats a text from the file, because that may be a key.
"""

import re
import tomllib
from typing import Any

from mochiface.core.model.errors import MochifaceError

MAX_DEPTH = 8
MAX_VALUES = 2000

# Each ends at the end of its line or of the text if it is not closed, so the search stays linear.
_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\[^\n]|[^"\n])*+"?'''
    r"""|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
_PLACE = re.compile(r" \(at line (\d+), column \d+\)$")
_DRIVE = re.compile(r"[A-Za-z]:[\b\t\n\f\r\\]")
_UNESCAPED = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})

# The first pattern that matches the start of the line, or of its value, gives the advice.
_LINE_MISTAKES = (
    (r"```", "Remove the ``` lines around it."),
    (r"\{\\rtf", "This is rich text. Save it as plain text."),
    (r"\{", 'This is JSON. Write one setting on each line, as in mode = "cat", with no { or }.'),
    (r"//|/\*|;|<!--", "A comment starts with #."),
    (r"\[", "Give a section's name alone on its line, in [ and ], as in [llm]."),
    (r"""["']?[\w.-]+["']?\s*:""", "Put = between a name and its value, not a colon."),
    (r"\w[\w-]*( +[\w-]+)+\s*=", "A name has no spaces. Join its words with _, as in quiet_hours."),
    (r"[^=]*\uff1d", "Type a plain = between a name and its value."),
    (r"[^=]*$", 'Write a name, = and a value, as in mode = "cat". A comment starts with #.'),
    (r"(?!\w[\w.\s-]*=)", "Start the line with the name of a setting."),
    (r"[^=]*[^\0-\x7f]", "Write the name of the setting in English letters."),
)
_END = r"\s*(#.*)?$"
_VALUE_MISTAKES = (
    (r"#[0-9a-fA-F]{3,6}\b", 'A colour needs quotes, as in {name} = "#66ddff".'),
    (_END, "{name} has no value. Give one on the same line, or remove the line."),
    (
        r""""{3}|'{3}""",
        "The closing quotes are missing. Text on one line needs only one at each end.",
    ),
    (r"=", "Use one = only."),
    (r"(?i:true|yes|on)" + _END, "Write {name} = true, in small letters."),
    (r"(?i:false|no|off)" + _END, "Write {name} = false, in small letters."),
    (r"(None|null|NULL|nil)" + _END, "To leave {name} unset, remove the line."),
    (r"-?\d+,\d+" + _END, "Write a number with a point and no comma, as in 0.5 or 1800."),
    (r"-?(\.\d+|\d+\.)" + _END, "A point needs a digit on each side, as in 0.5."),
    (r"[\d.]+ ?%" + _END, "Write a fraction with no % sign, as in 0.5 for 50%."),
    (r"0\d+" + _END, "Write the number with no 0 in front, or in quotes if it is text."),
    (r"[\d.]+ ?(?i:s|secs?|seconds?|ms|mins?|minutes?|h|hours?|mhz)" + _END, "Leave out the unit."),
    (r"""(".*"|'.*'|\[.*\]|-?[\d.]+|true|false)\s*[,;]""" + _END, "Remove the , or ; after it."),
    (r"""("[^"]*"|'[^']*'|\[.*\]|[\d.]+|true|false)\s*(//|;\s)""", "A comment starts with #."),
    (r"""("[^"]*"|[\d.]+|true|false)[\s,;]+[\w.]+\s*=""", "Put each setting on its own line."),
    (r'''\[|"[^"]*"\s*,\s*"''', 'Write a list as {name} = ["one", "two"].'),
    (r"""[“”„«\u2018’`]|["'][^"']*[“”’]""" + _END, 'Use straight quotes ("), not curly ones.'),
    (
        r'"?[A-Za-z]:\\|"[^"]*\\[^"]|"[^"]*\\"' + _END,
        r"Put text with \ in it in single quotes, as in {name} = 'C:\Users\me'.",
    ),
    (r""""[^"]*$|'[^']*$""", "The closing quote is missing."),
    (r'".*".*"', "Put text with double quotes inside it in single quotes."),
    (r"'.*'.*'", "Put text with an apostrophe in it in double quotes."),
    (r"""["']""", "Only a comment, starting with #, may follow the closing quote."),
    (r"\{", "Give these as a section, with [{name}] on one line and each setting below it."),
    (r"", 'Text needs straight double quotes, as in {name} = "...".'),
)


def parse_toml(text: str) -> dict[str, Any]:
    _refuse_excess(text)
    try:
        values: dict[str, Any] = _with_windows_paths(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise MochifaceError(_explain(text, str(error))) from None
    except ValueError:
        raise MochifaceError("This holds a number that is far too long.") from None
    return values


def _refuse_excess(text: str) -> None:
    """tomllib's time and memory grow with the square of a dotted name's length."""
    bare = _TEXT_OR_COMMENT.sub("x", text)
    if sum(map(bare.count, "=,[{")) > MAX_VALUES:
        raise MochifaceError(f"This is over the limit of {MAX_VALUES:,} values.")
    depth = deepest = 0
    for bracket in re.findall(r"[][{}]", bare):
        depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
        deepest = max(deepest, depth)
    dots = max(part.count(".") for part in re.split(r"[=,\n]", bare))
    if deepest > MAX_DEPTH or dots >= MAX_DEPTH:
        raise MochifaceError(f"This is nested too deeply. The limit is {MAX_DEPTH} levels.")


def _with_windows_paths(value: Any) -> Any:
    r"""To TOML, "C:\new\tts" holds a new line and a tab. Nobody means that."""
    if isinstance(value, dict):
        return {name: _with_windows_paths(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_windows_paths(each) for each in value]
    return value.translate(_UNESCAPED) if isinstance(value, str) and _DRIVE.match(value) else value


def _explain(text: str, error: str) -> str:
    lines = text.rstrip().split("\n")
    place = _PLACE.search(error)
    noticed_at = min(int(place[1]), len(lines)) if place else len(lines)
    if number := _line_of_mistake(lines, noticed_at):
        return f"Not valid TOML at line {number}. {_advice(lines[number - 1][:500], error)}"
    return f"Not valid TOML at line {noticed_at}. Check the long list or text that leads up to it."


def _line_of_mistake(lines: list[str], noticed_at: int) -> int | None:
    """An unclosed list or quote is noticed only further down. This finds the line it began on."""
    for number in range(noticed_at, max(noticed_at - 20, 0), -1):
        try:
            tomllib.loads("\n".join(lines[: number - 1]))
        except tomllib.TOMLDecodeError:
            continue
        return number
    return None


def _advice(line: str, error: str) -> str:
    bare = _TEXT_OR_COMMENT.sub("x", line)
    if error.startswith("Cannot declare"):
        return "This section is given twice. Put all of its settings under one heading."
    if error.startswith(("Cannot overwrite", "Cannot redefine", "Cannot mutate", "Duplicate")):
        return "This setting is given twice. Keep one."
    if re.search(r"[\xa0\u2000-\u200f\u202f\u3000\ufeff]", bare):
        return "There is an invisible or special space here, as from a web page. Type it again."
    if re.search(r"[\0-\x08\x0b-\x1f\x7f]", line):
        return "There is a control character here. Save the file as plain UTF-8 text."
    line = line.strip()
    for pattern, advice in _LINE_MISTAKES:
        if re.match(pattern, line):
            return advice
    name, _, value = (part.strip() for part in line.partition("="))
    advice = next(advice for pattern, advice in _VALUE_MISTAKES if re.match(pattern, value))
    return advice.replace("{name}", name if re.fullmatch(r"[a-z_.]{1,32}", name) else "name")
