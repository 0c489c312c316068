"""The character itself: no I/O, no dependencies, and only Python that MicroPython also runs."""
