"""Reads, checks and saves user data. The built-in data lives here too, in the same formats."""
