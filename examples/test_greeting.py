"""A test of a program of your own. A simulation needs no screen, no sound and no waiting."""

from mochiface.testing import Simulation


def greet_visitors(robot):
    """The program to be tested. It works on a real Robot too."""
    robot.on("face_seen", lambda: robot.say("Welcome!", feeling="happy"))


def test_it_greets_a_visitor_and_then_rests(tmp_path):
    with Simulation(mode="cat", home=tmp_path) as robot:
        greet_visitors(robot)
        robot.send("face_seen")
        assert robot.state == "talking"
        robot.advance(60)
        assert robot.state == "idle"
