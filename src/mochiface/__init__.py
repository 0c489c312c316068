"""The character runtime for small desk robots."""
