"""The core imports all else from `typing` only while it is being type-checked."""

TYPE_CHECKING = False
