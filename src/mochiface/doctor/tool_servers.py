"""Whether the `[mcp.NAME]` servers answer. It starts their programs, and calls no tool."""

import asyncio
from collections.abc import Iterator, Sized

from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, fault, ok, text_and_fix, warning


def check_tool_servers(setup: Setup) -> Iterator[Finding]:
    async def check_all() -> list[Finding]:
        return await asyncio.gather(*(_check(setup, name) for name in setup.settings.mcp))

    if setup.settings.mcp:
        yield from asyncio.run(check_all())
        if not setup.settings.llm.url:
            text = "Only a language model on a server can use these tools."
            yield warning("mcp", text, "Set url under [llm] in settings.toml.")


async def _check(setup: Setup, name: str) -> Finding:
    from mochiface.bridges.mcp.connection import Connection

    subject, counts = f"mcp.{name}", []
    connection = Connection(setup.settings.mcp[name], setup.home)

    def on_tools(tools: Sized) -> None:
        counts.append(len(tools))
        connection.close()

    try:
        await connection.run(on_tools)
    except MochifaceError as error:
        return fault(subject, *text_and_fix(f"The tool server {error}"))
    if not counts[0]:
        return warning(subject, "The server answers, but has no tools.", "Check its own settings.")
    return ok(subject, f"The server answers, with {counts[0]} tool{'s' * (counts[0] > 1)}.")
