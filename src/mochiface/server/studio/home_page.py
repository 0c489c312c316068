"""The routes behind the first page: the conversation, and the welcome of a first run."""

from typing import Any

from fastapi import APIRouter, Request

from mochiface.packs.unused_files import FOLDERS
from mochiface.server.requests import TheConversation, TheRuntime

router = APIRouter()


@router.get("/conversation")
async def get_conversation(request: Request) -> list[dict[str, Any]]:
    """The latest lines, each with an `id`, `who` it is from, its `text` and whether it `is_cut`."""
    clients = request.app.state.clients
    clients.transcript.on_change = lambda: clients.tell({"type": "changed", "what": "conversation"})
    return list(clients.transcript.lines)


@router.delete("/conversation")
def delete_conversation(request: Request, conversation: TheConversation) -> list[dict[str, Any]]:
    """Clears it from every page, and from what the language model is told."""
    tasks = conversation.runtime.tasks
    if conversation.brain:
        from mochiface.skills.memories import Memories

        tasks.call(conversation.brain.skills.context.service(Memories).drop_copies)
    tasks.call(request.app.state.clients.transcript.clear)
    return []


@router.get("/welcome")
def get_welcome(request: Request, runtime: TheRuntime) -> dict[str, bool]:
    """It `is_due` if the robot started in a new home, and not for a program's robot."""
    is_new = request.app.state.is_new_home and runtime.settings_store.remembers
    return {"is_due": is_new and not any(any((runtime.home / f).glob("*")) for f in FOLDERS)}


@router.delete("/welcome")
def end_welcome(request: Request, runtime: TheRuntime) -> dict[str, bool]:
    """Ends it for good. A home is no longer new once it has settings, so this saves the name."""
    if request.app.state.is_new_home and runtime.settings_store.remembers:
        runtime.settings_store.save({"name": runtime.snapshot().settings["name"]})
    request.app.state.is_new_home = False
    request.app.state.editor.announce("welcome")
    return {"is_due": False}
