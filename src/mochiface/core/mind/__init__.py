"""Behaviour: what the character is doing, and which look wins the face."""
