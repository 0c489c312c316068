"""Plain values that the mind, the face and the sound queue share."""
