"""The one exception that stands for a user's mistake."""


class MochifaceError(ValueError):
    """Something the user can put right. The message says what, and is shown with no traceback."""
