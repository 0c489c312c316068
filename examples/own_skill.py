"""A skill of your own. Type "lamp on", or ask for it in other words. It needs no model."""

import sys

from mochiface import Robot

with Robot(brain=True) as robot:

    @robot.skill(examples=["turn on the lamp", "lamp off"])
    def lamp(on: bool) -> str:
        """Switches the desk lamp."""
        return "Let there be light." if on else "The lamp is off."

    for line in filter(robot.brain.understand, sys.stdin):
        print(*(sentence.text for sentence in robot.brain.answer(line)))
