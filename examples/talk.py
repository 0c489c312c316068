"""A robot to talk to. Its models, about 1.1 GB, are downloaded once you have said yes."""

import sys

from mochiface import Robot

with Robot(mode="marvin", brain=True) as robot:
    consent = robot.brain.status()["consent"]
    if consent and input(f"{consent['question']} [y/N] ").lower().startswith("y"):
        robot.brain.agree()
    robot.on("failed", lambda failure: print(failure.reason))
    print("Type a question, or an empty line to stop.")
    while question := sys.stdin.readline().strip():
        robot.ask(question)
