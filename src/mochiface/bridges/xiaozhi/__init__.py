"""Boards with xiaozhi's stock firmware, each as a robot of its own."""
