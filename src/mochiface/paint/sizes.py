"""Sizes as people write them."""

import re

from mochiface.core.model.errors import MochifaceError


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,6})\s*[xX×*,]\s*(\d{1,6})\s*", text)
    if not match:
        raise MochifaceError(f"Give the size as WIDTHxHEIGHT, such as 240x240, not {text[:40]!r}.")
    return int(match[1]), int(match[2])
