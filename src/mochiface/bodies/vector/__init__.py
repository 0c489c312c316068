"""An Anki Vector. The body needs the vector extra; `plugin` and `wirepod` do not."""
