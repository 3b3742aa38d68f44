"""Carrying the marks inside a dialect word over to its standard form."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from dialect_norm.text.conventions import CLITIC_SIGNS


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
        if mark.endswith(CLITIC_SIGNS):
            form = _with_clitic(form, mark, word[position:], places[position])
        else:
            form = form[: places[position]] + mark + form[places[position] :]
    return form


def _with_clitic(form: str, sign: str, clitic: str, place: int) -> str:
    """Where the clitic has become a word, its sign takes the place of the space: gaat_s, geht_es."""
    if " " in form:
        host, _, word = form.rpartition(" ")
        return host + sign + word
    return form[:place] + sign + (form[place:] or clitic) if form else form


def parted_first(
    readings: Sequence[tuple[str, float]], marks: Sequence[tuple[int, str]]
) -> list[tuple[str, float]]:
    """A clitic's sign tells that there are two words, so the forms that have two go first."""
    is_parted = marks[-1][1].endswith(CLITIC_SIGNS)
    return sorted(readings, key=lambda reading: is_parted and " " not in reading[0])
