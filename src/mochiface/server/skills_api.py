"""The routes for the skills, and what they keep: timers, alarms, reminders and the memory."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Depends, HTTPException

from mochiface.server.requests import TheBrain

if TYPE_CHECKING:
    from mochiface.skills.memories import Memories
    from mochiface.skills.timers.service import Timers

router = APIRouter(prefix="/api")


# The skills are imported here, since a robot with no brain never needs them.
async def _timers(brain: TheBrain) -> "Timers":
    from mochiface.skills.timers.service import Timers

    timers: Timers = brain.skills.context.service(Timers)
    return timers


async def _memories(brain: TheBrain) -> "Memories":
    from mochiface.skills.memories import Memories

    memories: Memories = brain.skills.context.service(Memories)
    return memories


TheTimers = Annotated[Any, Depends(_timers)]
TheMemories = Annotated[Any, Depends(_memories)]


@router.get("/skills")
def get_skills(brain: TheBrain) -> dict[str, Any]:
    """The `skills`, and the `servers` that lend tools, which only a capable model can use."""
    from mochiface.skills.matcher import is_refusal

    skills = [
        {
            "name": each.name,
            "family": each.family if each.is_built_in else each.name,
            "description": each.description,
            "examples": list(each.examples),
            "built_in": each.is_built_in,
        }
        for each in brain.skills.context.skills.values()
        if not is_refusal(each)
    ]
    servers, is_capable = brain.skills.sources.status(), brain.skills.has_capable_model
    return {"skills": skills, "servers": servers, "has_capable_model": is_capable}


@router.get("/timers")
def get_timers(timers: TheTimers) -> list[dict[str, Any]]:
    """Every timer, alarm and reminder, the soonest first."""
    return list(timers.listing())


@router.delete("/timers/{id}")
def delete_timer(timers: TheTimers, id: str) -> dict[str, str]:
    """Cancels one for good, and stops it if it is ringing."""
    if not timers.delete(id):
        raise HTTPException(404, "There is no timer, alarm or reminder with that id.")
    return {"id": id}


@router.get("/memory")
def get_memory(memories: TheMemories) -> list[dict[str, str]]:
    """The user's name, and all else that the robot was asked to remember."""
    return list(memories.listing())


@router.delete("/memory/{id}")
def delete_memory(memories: TheMemories, id: str) -> dict[str, str]:
    """Forgets one thing."""
    if not memories.delete(id):
        raise HTTPException(404, "Nothing with that id is remembered.")
    return {"id": id}
