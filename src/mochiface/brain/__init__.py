"""Listening, thinking and speech. The brain hears the loop's effects, and only posts events."""
