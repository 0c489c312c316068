"""Decodes, cuts, levels and synthesises sound. `wav` and `recipes` need neither NumPy nor PyAV."""
