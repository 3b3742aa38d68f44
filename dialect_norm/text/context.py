"""Where a word stands: the text around it, and its time in the recording."""

CONTEXT = 80  # characters on each side


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """The text to the left and right of a span, on one line. An ellipsis marks a side that goes on."""
    first, last = max(0, start - CONTEXT), end + CONTEXT
    left, right = text[first:start].split(), text[end:last].split()
    if first:
        left = ["…", *(left[1:] or left)]
    if last < len(text):
        right = [*(right[:-1] or right), "…"]
    return " ".join(left), " ".join(right)


def clock(seconds: float | None) -> str:
    """A time as ELAN shows it."""
    if seconds is None:
        return ""
    minutes, milliseconds = divmod(round(abs(seconds) * 1000), 60_000)
    return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
