"""The one exception that users see."""


class DialectNormError(ValueError):
    """A fault that the user can mend. The message is one line: the place, the cause and the way out."""
