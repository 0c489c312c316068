"""Moving a head: where it should point, and how it gets there. Loaded only when there is one.

Pan runs from -1 to 1 towards the right as someone facing the robot sees it, and tilt downwards,
as the gaze does.
"""
