"""Copies a folder, and shows on the face how far it has got."""

import shutil
import sys
from pathlib import Path

from mochiface import Robot

source, copy = map(Path, sys.argv[1:])
files = [path for path in source.rglob("*") if path.is_file()]
copied = []

with Robot() as robot:

    def copy_file(file, to):
        shutil.copy2(file, to)
        copied.append(file)
        robot.show("Copying", progress=min(len(copied) / len(files), 1), status="working")

    shutil.copytree(source, copy, copy_function=copy_file)
    robot.show(f"Copied {len(copied)} files", status="done")
    robot.wait(2)
