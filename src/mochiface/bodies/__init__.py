"""Places where the character appears."""
