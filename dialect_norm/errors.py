"""The one exception that users see."""


class DialectNormError(ValueError):
    """A fault that the user can mend. The message is one line: the place, the cause and the way out."""


def describe_error(error: Exception) -> str:
    """The one line that the user sees, for this exception or an `OSError`."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
