"""Puts a note on a robot that is already running. It needs only Python's own library."""

import json
import sys
from urllib.request import urlopen

address = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:6624"
event = {"event": "show", "text": "Someone is at the door", "status": "waiting", "seconds": 30}

with urlopen(f"{address}/api/events", json.dumps(event).encode()) as answer:
    print("Shown." if json.load(answer)["accepted"] else "Not shown.")
