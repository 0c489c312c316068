"""Appearance: from a look and a time to shapes, and from shapes to one bit a pixel."""
