"""The one exception that stands for a user's mistake."""


class MochifaceError(ValueError):
    """Something the user can put right. The message says what, and is shown with no traceback."""

    # A `Rule` that refuses a value says here what it was for, and what it must be.
    subject = wanted = ""
