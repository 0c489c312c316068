"""How to get an optional part of mochiface."""

import shlex
import sys


def install_command(extra: str) -> str:
    """It names this very Python, which has mochiface already, so it works in any folder."""
    return f'{shlex.quote(sys.executable)} -m pip install "mochiface[{extra}]"'
