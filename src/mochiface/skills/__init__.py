"""What the robot can do by code alone, and how it tells which of those things was asked for."""
