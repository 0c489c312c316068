"""Starts the character. Ctrl-C on the serial port stops it. Pins and Wi-Fi are in config.py."""

try:
    from mochiboard.tasks import run

    run(__file__.rpartition("/")[0] if "__file__" in globals() else "")
except MemoryError:
    print(
        '{"at_ms": 0, "kind": "error", "name": "memory", "message": "This board has too little '
        'memory. Use one with PSRAM, and the SPIRAM build of MicroPython."}'
    )
