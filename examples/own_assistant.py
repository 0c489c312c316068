"""A face for an assistant of your own. Type a question here, or ask on the page."""

import sys

from mochiface import Robot


def my_model(question: str) -> str:
    return f"You said {len(question.split())} words, and I liked them all."


with Robot() as robot:

    def answer(question):
        with robot.thinking() as reply:
            words = my_model(question.text)
            print(words)
            reply.say(words, feeling="happy")

    robot.on("ask", answer)
    for line in sys.stdin:
        if line.strip():
            robot.ask(line)
