"""The face as files: pictures, animations, and assets for microcontrollers."""
