"""An Anki Vector. `body` needs the vector extra, and `wirepod` needs nothing."""
