"""`mochiface hook`: a coding agent's event becomes a note. See `quick_client` on the imports."""

import _thread
import json
import os

from mochiface.cli.quick_client import post

_LONGEST_SECONDS = 2
_MOST_BYTES = 32_000_000
_MOST_ID, _MOST_NAME = 80, 40

_WORKING, _WAITING, _DONE, _FAILED, _GONE = "working", "waiting", "done", "failed", "gone"
# The note's words, and its seconds. Every note expires, since an agent that crashes sends nothing.
_NOTES = {
    _WORKING: ("{}", 900),
    _WAITING: ("{} needs you", 1800),
    _DONE: ("{} is done", 60),
    _FAILED: ("{} failed", 300),
}
# By `hook_event_name`, or for a notification by its `notification_type`.
_STATUSES = {
    # Claude Code and Codex. A tool that fails is a step like any other.
    "UserPromptSubmit": _WORKING,
    "PreToolUse": _WORKING,
    "PostToolUse": _WORKING,
    "PostToolUseFailure": _WORKING,
    "PermissionRequest": _WAITING,
    "permission_prompt": _WAITING,
    "elicitation_dialog": _WAITING,
    "Stop": _DONE,
    "StopFailure": _FAILED,
    "Interrupt": _GONE,
    "idle_prompt": _GONE,  # The only sign that Claude Code gives of having been interrupted.
    "SubagentStop": _GONE,
    "SessionEnd": _GONE,
    # Gemini CLI.
    "BeforeAgent": _WORKING,
    "BeforeTool": _WORKING,
    "AfterTool": _WORKING,
    "ToolPermission": _WAITING,
    "AfterAgent": _DONE,
}


def hook() -> None:
    """Prints nothing and never fails. It gives up on input that does not end, or a stuck robot."""
    finished = _thread.allocate_lock()
    finished.acquire()

    def work() -> None:
        try:
            for event in events_for(json.loads(_read_input())):
                post(event)
        except Exception:
            pass
        finished.release()

    _thread.start_new_thread(work, ())
    finished.acquire(timeout=_LONGEST_SECONDS)


def events_for(report: dict[str, object]) -> list[dict[str, object]]:
    """Only the folder's name is shown. Prompts, commands and file names go nowhere."""
    name = report.get("hook_event_name")
    status = _STATUSES.get(str(report.get("notification_type") if name == "Notification" else name))
    if status is None:
        return []
    folder = str(report.get("cwd") or "").replace("\\", "/").rstrip("/")
    label = folder.rpartition("/")[2][:_MOST_NAME] or "Agent"
    note = f"agent-{str(report.get('session_id') or folder)[-_MOST_ID:]}"
    if not (report.get("agent_id") or name == "SubagentStop"):
        return [_event(note, label, _GONE if report.get("is_interrupt") else status)]
    # A subagent has a note only while it waits, so that the others' work does not undo that.
    own_note = f"{note}-{str(report.get('agent_id'))[-_MOST_ID:]}"
    own = _event(own_note, label, status if status == _WAITING else _GONE)
    return [own, _event(note, label, status)] if status == _WORKING else [own]


def _event(note: str, label: str, status: str) -> dict[str, object]:
    if status == _GONE:
        return {"event": "hide", "id": note}
    words, seconds = _NOTES[status]
    text = words.format(label)
    return {"event": "show", "id": note, "text": text, "status": status, "seconds": seconds}


def _read_input() -> bytes:
    """It reads to the end, or the agent would be writing to a broken pipe."""
    data = bytearray()
    while not os.isatty(0) and (chunk := os.read(0, 1 << 16)):
        if len(data) < _MOST_BYTES:
            data += chunk
    return bytes(data)
