"""A running robot with skills and nothing else, driven from a test's own thread."""

import asyncio
import json

from mochiface.models.protocols import ToolCall
from mochiface.runtime.runtime import Runtime
from mochiface.skills.skills import Skills


class Rig:
    """`before_start` is given the context, so that it can replace `clock` or `random`."""

    def __init__(self, home, mode=None, embedder=None, before_start=lambda _: None, bodies=()):
        self.runtime = Runtime(home, mode, 0)
        self.skills = Skills(self.runtime, embedder)
        self.context = self.skills.context
        self._runner = asyncio.Runner()
        self.wait_for = self._runner.run
        before_start(self.context)
        self.start(bodies)

    def start(self, bodies):
        self.runtime.start(bodies)
        self.skills.start()

    def understand(self, text):
        return self.wait_for(self.skills.understand(text))

    def ask(self, text):
        request = self.understand(text)
        assert request, f"No skill took {text!r}"
        return self.wait_for(self.skills.run(request))

    def call(self, tool, /, **arguments):
        return self.wait_for(self.skills.call_tool(ToolCall("1", tool, json.dumps(arguments))))

    def setting(self, name):
        return self.runtime.snapshot().settings[name]

    def close(self):
        self.skills.close()
        self._runner.close()
        self.runtime.close()
