"""The choice of brain that comes with the first download."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.models import store
from mochiface.models.catalog import KINDS, LLM, find_model, size_text
from mochiface.models.settings import NONE
from mochiface.models.slots import CONSENT, UNAVAILABLE, ModelSlot
from mochiface.packs.names import unknown

# Each choice's title, what it is good for, and its language model.
_CHOICES = {
    "skills": ("Skills and voice only", "Timers, sums, weather and the like, but no chat", NONE),
    "quick": ("The quick model", "Also small talk and well-known facts", KINDS[LLM].default),
    "larger": (
        "The larger model",
        "Knows more, and takes three times as long to answer",
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    ),
    "server": ("My own server", "Ollama, LM Studio or a hosted model does the talking", NONE),
}


def choices(slots: Mapping[str, ModelSlot], taken_bytes: int) -> list[dict[str, Any]]:
    """Each with its whole download, the memory that it needs, and whether this machine has that."""
    if slots[LLM].state == UNAVAILABLE:
        return []
    others = [slot for slot in slots.values() if slot.kind != LLM and slot.state == CONSENT]
    others_bytes = sum(slot.total_bytes or 0 for slot in others)
    taken_bytes -= slots[LLM].memory_bytes
    found = []
    for name, (title, use, model_name) in _CHOICES.items():
        size, memory = others_bytes, 0
        if model_name != NONE:
            model = find_model(LLM, model_name, Path())
            size += 0 if store.ready_file(model) else model.download_bytes or 0
            memory = store.memory_needed_bytes(model)
        fits = memory <= store.spare_memory_bytes(taken_bytes)
        fit = "which this machine has" if fits else "which is too much for this machine"
        download = size_text(size) if size else "Nothing"
        cost = f"{download} to download, and {size_text(taken_bytes + memory)} of memory"
        found.append(
            {
                "name": name,
                "title": title,
                "text": f"{title}. {use}. {cost}, {fit}.",
                "bytes": size,
                "memory_bytes": taken_bytes + memory,
                "fits": fits,
            }
        )
    return found


def settings_for(choice: str, url: str = "", model: str = "", key: str = "") -> dict[str, Any]:
    """The changes to the settings that a choice makes."""
    if not isinstance(choice, str) or choice not in _CHOICES:
        raise unknown("choice", str(choice), _CHOICES)
    if choice != "server":
        chosen = _CHOICES[choice][2]
        return {} if chosen == KINDS[LLM].default else {"llm.model": chosen}
    if not url:
        raise MochifaceError("Give the server's address, such as http://localhost:11434/v1.")
    return {"llm.url": url, "llm.model": model or None, "llm.key": key or None}
