"""Installs Home Assistant, with the integrations that the tests use, into the Python that runs it.

Home Assistant would otherwise fetch their requirements as it starts, and the tests have no network.
"""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

HOME_ASSISTANT = "homeassistant>=2026.12,<2027.1"
# The front end is large, is not shown, and is not always to be had in the pinned version.
UNPINNED = {"home-assistant-frontend": "home-assistant-frontend>=20260101,<20270201"}
INTEGRATIONS = [
    *("esphome", "wyoming", "mcp_server", "hassio", "frontend", "camera", "stream", "infrared"),
    *("radio_frequency", "network", "zeroconf"),
]
PACKAGE = Path(sysconfig.get_path("purelib"), "homeassistant")


def install(*arguments: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
    subprocess.run([*pip, "--no-compile", *arguments], check=True)


def requirements() -> set[str]:
    found, waiting, seen = {"numpy"}, list(INTEGRATIONS), set()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            manifest = json.loads((PACKAGE / "components" / name / "manifest.json").read_text())
            found.update(manifest.get("requirements", []))
            waiting += manifest.get("dependencies", [])
    return {UNPINNED.get(each.partition("==")[0], each) for each in found}


install(HOME_ASSISTANT)
pins = (PACKAGE / "package_constraints.txt").read_text().splitlines()
constraints = Path(sys.prefix, "constraints.txt")
constraints.write_text("\n".join(pin for pin in pins if pin.partition("==")[0] not in UNPINNED))
install("--constraint", str(constraints), *sorted(requirements()))
