"""A USB or Raspberry Pi camera."""
