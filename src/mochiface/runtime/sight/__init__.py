"""Finds faces in the pictures of cameras, and has the eyes follow them."""
