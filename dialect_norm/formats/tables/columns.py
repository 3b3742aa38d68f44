"""Which columns hold the two sides of a corpus, a word list or a dictionary, and which hold facts or ids."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.formats.document import SAMPLE, Layer, has_letters
from dialect_norm.formats.names import (
    SPEECH,
    Role,
    field_of,
    is_vague,
    known_share,
    parse_layer_name,
    role_of,
)
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.tables.sheet import MAX_COLUMNS, Row, Sheet, cell_text, is_comment

ALIKE = 0.35  # the mean similarity from which a column with no telling name can be a standard layer
VERSIONS = 0.6  # and from which two columns are surely versions of one text
RIVALS = 10  # the most columns that are compared two by two
_ID_NAME = re.compile(
    r"(?i:#|(?:.*[\W_])?(?:id|nr|no|num|number|index|idx|key|uuid|url|uri)\.?)|.*[a-z]I[Dd]"
)


@dataclass
class Columns:
    dialect: int
    standard: int | None = None
    model: str | None = None  # that wrote the standard column
    models: list[str] = field(default_factory=list)  # that have written any column for this speech
    fields: dict[str, int] = field(default_factory=dict)


def choose_columns(path: Path, sheet: Sheet, options: ReadOptions, layer: Layer) -> Columns:
    return _CorpusChooser(path, sheet, options).choose(layer)


def choose_pair(
    path: Path,
    sheet: Sheet,
    named: Sequence[int | None],
    headings: tuple[str, str],
    taken: Collection[int] = (),
) -> tuple[int, int]:
    """The two sides of a list of pairs: those that are `named`, and for the rest the columns that can be no other.

    `taken` columns hold something else. Where several are left, the user is asked to write the `headings`.
    With too few, a side is a column past the last.
    """
    chooser = _Chooser(path, sheet)
    free = [n for n, sample in enumerate(chooser.samples) if sample and not chooser.is_id(n)]
    pair = chooser.complete(named, [n for n in free if n not in taken])
    if pair is None:
        raise unclear_pair(path, sheet, headings)
    return pair


def unclear_pair(path: Path, sheet: Sheet, headings: tuple[str, str]) -> DialectNormError:
    return DialectNormError(
        f"{sheet.place(path)}: it is unclear which columns to read. Its columns are: "
        f"{describe_columns(sheet)}. Head two of them {headings[0]} and {headings[1]}."
    )


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def column_sample(rows: Sequence[Row], column: int) -> list[str]:
    cells = (cell_text(row, column).strip() for row in rows if column < len(row))
    return list(islice(filter(None, cells), SAMPLE))


def _filled(named: Sequence[int | None], others: Sequence[int]) -> tuple[int, int]:
    rest = iter(others)
    first, second = (next(rest) if column is None else column for column in named)
    return first, second


def describe_columns(sheet: Sheet) -> str:
    """The choices for a message: by name, or by number and first cell."""
    choices = []
    for column, name in enumerate(sheet.names):
        first = next(filter(None, (cell_text(row, column).strip() for row in sheet.rows)), "")
        if first:
            choices.append(name or f'{column + 1} ("{first[:20]}")')
    return listing(choices) or "none"


def column_choices(sheet: Sheet) -> dict[str, str]:
    """Each column with letters and not by a model, under a name that picks it alone, with its first cell."""
    rows, choices = [row for _, row in islice(sheet.body(), SAMPLE)], {}
    for column, name in enumerate(sheet.names[:MAX_COLUMNS]):
        first = next(filter(has_letters, (cell_text(row, column) for row in rows)), "")
        if first and not parse_layer_name(name):
            choices[name if name and sheet.names.count(name) == 1 else f"column{column + 1}"] = first
    return choices


class _Chooser:
    """Finds, by their cells, the sides of a pair that no name gives."""

    def __init__(self, path: Path, sheet: Sheet) -> None:
        if sheet.width > MAX_COLUMNS:
            raise DialectNormError(
                f"{path}: has {sheet.width:,} columns, and the limit is {MAX_COLUMNS:,}. Delete the unused ones."
            )
        self.sheet = sheet
        rows = [row for _, row in sheet.body()]
        # Speech may start with "# " too, as a pause.
        self.rows = (
            rows if all(map(is_comment, filter(None, rows))) else [r for r in rows if not is_comment(r)]
        )
        self.samples = [column_sample(self.rows, column) for column in range(sheet.width)]

    def is_id(self, column: int) -> bool:
        """`no` may be Norwegian, and then its cells have spaces, which no id has."""
        return is_id_name(self.sheet.names[column]) and not any(" " in cell for cell in self.samples[column])

    def complete(
        self, named: Sequence[int | None], free: Sequence[int], least: float = 0.0
    ) -> tuple[int, int] | None:
        """The pair with its open sides taken from the `free` columns, or None if that is not sure.

        Its sides must have the similarity `least`. With too few columns, a side is one past the last.
        """
        free, needed = [n for n in free if n not in named], list(named).count(None)
        if not needed or len(free) < needed:
            return None if least else _filled(named, [*free, self.sheet.width, self.sheet.width + 1])
        if least and needed == 1:
            free = [n for n in free if self._similarity(*_filled(named, [n])) >= least]
        free = self._without_other_things(named, free, needed)
        pairs = [_filled(named, rest) for rest in combinations(free[:RIVALS], needed)]
        if least := VERSIONS if pairs[1:] else least:
            pairs = [pair for pair in pairs if self._similarity(*pair) >= least]
        return pairs[0] if len(pairs) == 1 else None

    def _without_other_things(self, named: Sequence[int | None], free: list[int], needed: int) -> list[int]:
        """Less codes, links, facts, labels and notes, in that order, for as long as enough columns stay."""
        samples, names = self.samples, self.sheet.names

        def is_remark(column: int) -> bool:
            """Notes stand behind the pair, and are few or long."""
            sides = [samples[n] for n in (*named, *free[:needed]) if n is not None]
            own = samples[column]
            is_long = fmean(map(len, own)) > 2.5 * max(fmean(map(len, side or [""])) for side in sides)
            return column not in free[:needed] and (is_long or 2 * len(own) <= min(map(len, sides)))

        other_things: list[Callable[[int], object]] = [
            lambda n: all(any(map(str.isdigit, cell)) for cell in samples[n]),
            lambda n: samples[n][0].startswith(("http://", "https://")),
            lambda n: field_of(names[n]) or role_of(names[n]) is Role.OTHER,
            lambda n: len(samples[n]) > 3 and 4 * len(set(samples[n])) <= len(samples[n]),
            is_remark,
        ]
        for is_other in other_things:
            if len(kept := [n for n in free if samples[n] and not is_other(n)]) >= needed:
                free = kept
        return free

    def _pairs(self, first: int, second: int) -> list[tuple[str, str]]:
        cells = ((cell_text(row, first).strip(), cell_text(row, second).strip()) for row in self.rows)
        return [(fold(one), fold(other)) for one, other in islice(filter(all, cells), SAMPLE)]

    def _similarity(self, first: int, second: int) -> float:
        return similarity(self._pairs(first, second))


class _CorpusChooser(_Chooser):
    """Adds what the options and the names of a corpus's columns say."""

    def __init__(self, path: Path, sheet: Sheet, options: ReadOptions) -> None:
        super().__init__(path, sheet)
        self.place, self.options = sheet.place(path), options
        self.fields: dict[str, int] = {}
        self.ours: dict[int, tuple[int, str]] = {}  # each of our columns with its source and model
        self.roles: dict[int, Role | None] = {}  # of the other columns that hold words
        for column, name in enumerate(sheet.names):
            source, model = parse_layer_name(name) or ("", "")
            sample, role = self.samples[column], role_of(name)
            if source in sheet.labels:
                self.ours[column] = sheet.labels.index(source), model
            elif fact := field_of(name):
                self.fields.setdefault(fact, column)
            elif role in SPEECH and sample and not any(map(has_letters, sample)):
                self.fields.setdefault("utterance", column)  # "sentence" holds sentence numbers
            elif holds_words(sample) or (role in SPEECH and not sample):
                self.roles[column] = Role.OTHER if self.is_id(column) else role

    def choose(self, layer: Layer) -> Columns:
        given = self._named(self.options.column, "`column=`")
        standard = self._named(self.options.standard, "`standard=`") if layer != "none" else None
        people = [c for c, role in self.roles.items() if role is Role.STANDARD and c != given]
        ours = [c for c, (source, _) in self.ours.items() if given in (None, source)]
        if standard is None and ours and (layer == "model" or (layer == "any" and not people)):
            standard = ours[0]
        if given is not None:
            dialect = given
        elif standard in self.ours or (ours and layer == "any"):
            dialect = self.ours[standard if standard in self.ours else ours[0]][0]
        else:
            dialect = self._dialect(standard)
        if standard is None and layer == "any":
            standard = self._standard(dialect, people)
        if standard == dialect:
            raise DialectNormError(
                f"{self.place}: the dialect and the standard are the same column. Name two."
            )
        models = [model for source, model in self.ours.values() if source == dialect]
        fields = {name: column for name, column in self.fields.items() if column not in (dialect, standard)}
        return Columns(
            dialect, standard, self.ours[standard][1] if standard in self.ours else None, models, fields
        )

    def _named(self, name: str | None, option: str) -> int | None:
        if name is None:
            return None
        for same in (str, lambda text: fold(text.strip())):
            found = [column for column, own in enumerate(self.sheet.names) if same(own) == same(name)]
            if found[1:]:
                numbers = " or ".join(str(column + 1) for column in found)
                raise DialectNormError(
                    f'{self.place}: several columns are called "{name}". Give {option} {numbers}.'
                )
            if found:
                return found[0]
        number = name.removeprefix("column")
        if number.isdecimal() and 0 < int(number[:9]) <= self.sheet.width:
            return int(number) - 1
        raise self._error(f'no column "{name}"', option)

    def _dialect(self, standard: int | None) -> int:
        roles = {column: role for column, role in self.roles.items() if column != standard}
        speech = [column for column, role in roles.items() if role in SPEECH]
        speech = [column for column in speech if self.samples[column]] or speech
        if standard is None:
            standard = next((column for column, role in roles.items() if role is Role.STANDARD), None)
        for column in [c for c in speech if self._is_label(c, speech, standard)]:
            speech.remove(column)
            del roles[column], self.roles[column]
            if fold(self.sheet.names[column]) == "dialect":
                self.fields.setdefault("dialect_area", column)
        speech = [column for column in speech if self._holds_lists(column)] or speech
        # `text` is surer than `coordinates_source`.
        speech = [column for column in speech if known_share(self.sheet.names[column]) == 1] or speech
        for role in SPEECH:
            found = [column for column in speech if roles[column] is role]
            if len(found) == 1:
                return found[0]
            if found:
                raise self._error("several columns may hold the dialect text", "`column=`")
        others = [column for column, role in roles.items() if role in (None, Role.LANGUAGE)]
        if len(others) == 1:
            return others[0]
        if pair := self.complete((None, standard), others, ALIKE):
            return pair[0]
        raise self._unclear()

    def _standard(self, dialect: int, people: list[int]) -> int | None:
        found = [
            column for column in people if self._holds_lists(column) == self._holds_lists(dialect)
        ] or people
        if found[1:]:
            raise self._error("several columns may hold the standard forms", "`standard=`")
        others = [
            c
            for c, role in self.roles.items()
            if c != dialect and role is not Role.OTHER and c not in self.fields.values()
        ]
        if found:
            return found[0]
        # No name says that there is a standard at all, so one among several must be surely so.
        pair = self.complete((dialect, None), others, VERSIONS if others[1:] else ALIKE)
        return pair[1] if pair else None

    def _is_label(self, column: int, speech: list[int], standard: int | None) -> bool:
        """`dialect` and `source` may say where the text is from, and not be the text."""
        name = self.sheet.names[column]
        vague = is_vague(name)
        if not vague and fold(name) != "dialect":
            return False
        rivals = [other for other in speech if other != column and not self._within(column, other)]
        if vague:
            rivals = [c for c in rivals if not is_vague(self.sheet.names[c]) and not self._is_area(c, column)]
        if standard is not None:
            # As in `source,target`: the speech is what the standard is a version of.
            fit = {c: self._similarity(c, standard) for c in (column, *rivals)}
            if fit[column] >= VERSIONS or fit[column] == max(fit.values()) >= ALIKE:
                return False
        if any(self._has_more(other, column) for other in rivals):
            return True
        if not rivals:
            unnamed = [c for c, role in self.roles.items() if role is None and c != standard]
            may_be_label = vague or 2 * len(set(self.samples[column])) <= len(self.samples[column])
            longer = [c for c in unnamed if self._has_more(c, column) and not self._within(column, c)]
            if may_be_label and longer and speech == [column]:
                raise self._unclear()
            return False
        closest = max(self._similarity(column, other) for other in rivals)
        # `original` beside a version of it may be either side, and `dialect` beside other words either thing.
        if (vague and closest >= VERSIONS) or (not vague and closest < ALIKE and standard is None):
            raise self._unclear()
        return vague or closest < ALIKE

    def _is_area(self, column: int, beside: int) -> bool:
        return fold(self.sheet.names[column]) == "dialect" and self._has_more(beside, column)

    def _has_more(self, first: int, second: int) -> bool:
        """Whether the first column has much more distinct text, as speech has beside a label."""
        more, less = (sum(map(len, set(self.samples[column]))) for column in (first, second))
        return more > 1.5 * less

    def _within(self, word: int, context: int) -> bool:
        pairs = self._pairs(word, context)
        return 2 * sum(first in second for first, second in pairs) > len(pairs)

    def _holds_lists(self, column: int) -> bool:
        return any(column < len(row) and isinstance(row[column], list) for row in self.rows[:SAMPLE])

    def _unclear(self) -> DialectNormError:
        return self._error("it is unclear which column holds the dialect text", "`column=`")

    def _error(self, cause: str, option: str) -> DialectNormError:
        choices = describe_columns(self.sheet)
        return DialectNormError(f"{self.place}: {cause}. Its columns are: {choices}. Pick one with {option}.")


def are_alike(pairs: Sequence[Sequence[str]]) -> bool:
    """Whether the second text of each pair can be a standard form of the first."""
    return similarity(pairs) >= ALIKE


def similarity(pairs: Sequence[Sequence[str]]) -> float:
    scores = [Indel.normalized_similarity(fold(pair[0][:300]), fold(pair[1][:300])) for pair in pairs]
    return fmean(scores) if scores else 0.0


def holds_words(sample: list[str]) -> bool:
    """Codes such as `u12` are not words."""
    words = [
        text for text in sample if has_letters(text) and (" " in text or not any(map(str.isdigit, text)))
    ]
    return 4 * len(words) > len(sample)
