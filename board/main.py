"""Starts the character. Ctrl-C on the serial port stops it. Pins and Wi-Fi are in config.py."""

from mochiboard.tasks import run

run(__file__.rpartition("/")[0] if "__file__" in globals() else "")
