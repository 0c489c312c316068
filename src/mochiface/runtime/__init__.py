"""Runs a character in real time: the loop, its bodies, settings, the clock and the weather."""
