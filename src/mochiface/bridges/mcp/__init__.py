"""The Model Context Protocol: other servers' tools for the robot, and the robot's for agents."""
