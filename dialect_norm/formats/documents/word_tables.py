"""Which column of a table in a Word document holds the speech. Such a table seldom has a header."""

from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.formats.tables.columns import choose_columns, describe_columns
from dialect_norm.formats.tables.header import find_header
from dialect_norm.formats.tables.sheet import Sheet, cell_text


def speech_columns(
    place: Path, rows: list[list[str]], options: ReadOptions
) -> tuple[int, int, dict[str, int]]:
    """The first row of speech, its column, and the columns of the speaker and the times."""
    header = find_header(rows[:1], [options.column] if options.column else [])[0]
    sheet = Sheet(list(rows), header)
    if header is not None:
        chosen = choose_columns(place, sheet, options, "none")
        return header + 1, chosen.dialect, chosen.fields
    columns = [[text for row in rows if (text := cell_text(row, n).strip())] for n in range(sheet.width)]
    worded = [n for n, cells in enumerate(columns) if any(map(has_letters, cells))]
    labels = [n for n in worded[:-1] if _are_labels(columns[n])]
    speech = [n for n in worded if n not in labels]
    if options.column:
        speech = [choose_columns(place, sheet, options, "none").dialect]
    if len(speech) != 1:
        raise DialectNormError(
            f"{place}: it is unclear which column holds the speech. Its columns are: "
            f"{describe_columns(sheet)}. Pick one with `column=`."
        )
    times = [n for n, cells in enumerate(columns) if cells and all(map(_is_clock, cells))]
    fields = dict(zip(("start", "end"), times, strict=False)) | dict(zip(["speaker"], labels, strict=False))
    return 0, speech[0], fields


def _are_labels(values: list[str]) -> bool:
    """Whether the cells of a column may be speakers: short, and either names or often the same."""
    if any(len(value.split()) > 3 for value in values):
        return False
    words = [word for value in values for word in value.split()]
    are_names = not any((word.isalpha() and word.islower()) or word[-1] in "?!" for word in words)
    return are_names or 2 * len(set(values)) <= len(values)


def _is_clock(text: str) -> bool:
    return ":" in text and to_seconds(text.strip("[]() ")) is not None
