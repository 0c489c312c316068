"""Turns frames into pictures: the colour painter, and the films of image themes."""
