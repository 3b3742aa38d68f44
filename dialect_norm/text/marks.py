"""Carrying the marks inside a dialect word over to its standard form."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein


def counterparts(word: str, form: str) -> list[int]:
    """For each place between the word's letters, both ends included, the matching place in the form."""
    places = []
    for edit in Levenshtein.opcodes(word, form):
        step = edit.tag != "delete"
        places += [edit.dest_start + step * offset for offset in range(edit.src_end - edit.src_start)]
    return [*places, len(form)]


def with_marks(word: str, form: str, marks: Sequence[tuple[int, str]]) -> str:
    """The form with the word's marks, each given with the number of letters before it."""
    places = counterparts(word.lower(), form.lower())
    for position, mark in reversed(marks):
        form = form[: places[position]] + mark + form[places[position] :]
    return form
