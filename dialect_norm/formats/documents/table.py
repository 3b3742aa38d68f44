"""A table of utterances or of words. The standard layer is a new last column."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import SAMPLE, Document, Segment, Tag, are_words, runs
from dialect_norm.formats.names import PLACE_FIELDS, SPEECH, Role, layer_name, role_of, stamp, tag_of
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.formats.review_sheet.answers import answered_segments
from dialect_norm.formats.review_sheet.sheet import is_review_sheet
from dialect_norm.formats.tables.columns import Columns, choose_columns, column_choices, describe_columns
from dialect_norm.formats.tables.files import open_table
from dialect_norm.formats.tables.header import check_rows_above
from dialect_norm.formats.tables.sheet import Row, Sheet, TableFile, cell_text


class TableDocument(Document):
    """A slot is a sheet and a row, and for a cell that is a list of tokens, the position in it."""

    def _open(self, data: bytes) -> TableFile:
        wanted = [name for name in (self.options.column, self.options.standard) if name]
        return open_table(self.path, data, self.options.format or "csv", self.options.encoding, wanted)

    def _read(self, data: bytes) -> list[Segment]:
        self._file = self._open(data)
        self.binary, self.encoding = self._file.binary, self._file.encoding
        self._lists: dict[tuple[Sheet, int], list[Any]] = {}  # the standard forms of rows of token lists
        self._changed_lists: set[tuple[Sheet, int]] = set()
        self.columns = self._choose()
        for sheet in self.columns:
            check_rows_above(self.path, sheet)
        self._describe()
        if self.layer == "any" and not self.options.standard and (answered := self._answered()) is not None:
            return answered
        return [
            segment for sheet, columns in self.columns.items() for segment in self._segments(sheet, columns)
        ]

    def _answered(self) -> list[Segment] | None:
        """The answers, if this is a review sheet."""
        sheets = list(filter(is_review_sheet, self._file.sheets))
        if not sheets:
            return None
        self.taken = "a review sheet, of which only the answered rows are taken"
        return answered_segments(self.path, sheets)

    def _choose(self) -> dict[Sheet, Columns]:
        """Every sheet that has a column of speech. A sheet of notes does not, unless it is the only one."""
        sheets = [sheet for sheet in self._file.sheets if not sheet.is_empty]
        if not sheets:
            raise DialectNormError(f"{self.path}: is empty.")
        chosen, errors = {}, []
        for sheet in sheets:
            self.choices = column_choices(sheet) | self.choices
            try:
                chosen[sheet] = choose_columns(self.path, sheet, self.options, self.layer)
            except DialectNormError as error:
                errors.append((sheet.header is None, error))
        if not chosen:
            raise min(errors, key=lambda entry: entry[0])[1]

        def certainty(sheet: Sheet) -> tuple[bool, bool]:
            columns = chosen[sheet]
            named = role_of(sheet.names[columns.dialect]) in SPEECH
            # A sheet that goes on from the one before it may have no header.
            is_paired = columns.standard is not None
            return is_paired, is_paired or named or bool(self.options.column)

        best = max(map(certainty, chosen))
        return {sheet: columns for sheet, columns in chosen.items() if certainty(sheet) == best}

    def _describe(self) -> None:
        notes = []
        for sheet, columns in self.columns.items():
            note = f"speech from the column {sheet.names[columns.dialect] or columns.dialect + 1}"
            if columns.standard is not None:
                note += f", standard from {sheet.names[columns.standard] or columns.standard + 1}"
            notes.append(note + (f' of "{sheet.title}"' if self._file.sheets[1:] else ""))
            self.models += columns.models
            self.model = self.model or columns.model
        if any(sheet.header is None for sheet in self.columns):
            notes.append("no header was found, so the first row is data")
        left = [sheet.title for sheet in self._file.sheets if sheet not in self.columns and any(sheet.rows)]
        self.taken = "; ".join(notes + [f"sheets not taken: {', '.join(left)}"] * bool(left))
        self.advice = (
            f"Its columns are: {describe_columns(next(iter(self.columns)))}. Pick one with `standard=`."
        )

    def _segments(self, sheet: Sheet, columns: Columns) -> Iterator[Segment]:
        spoken = (text for _, row in sheet.body() if (text := cell_text(row, columns.dialect).strip()))
        sample = list(islice(spoken, SAMPLE))
        has_lists = any(
            isinstance(row[columns.dialect], list) for _, row in sheet.body() if row[columns.dialect :]
        )
        if not has_lists and self._has_words(sheet, columns, sample):
            yield from self._word_segments(sheet, columns, sample)
            return
        for position, row in sheet.body():
            if (text := cell_text(row, columns.dialect)).strip():
                segment = self._token_list(sheet, position, columns) if has_lists else None
                if segment is None:
                    segment = Segment(sheet.address(position), [text], False, ((sheet, position),))
                    segment.standard = None if columns.standard is None else [self._form(row, columns)]
                self._add_facts(segment, columns, row, row)
                yield segment

    def _has_words(self, sheet: Sheet, columns: Columns, sample: list[str]) -> bool:
        if role_of(sheet.names[columns.dialect]) is Role.WORD:
            return sum(len(text.split()) for text in sample) < 1.5 * len(sample)
        return are_words(sample)

    def _token_list(self, sheet: Sheet, position: int, columns: Columns) -> Segment | None:
        row = sheet.rows[position]
        tokens = row[columns.dialect]
        forms = row[columns.standard] if columns.standard is not None and row[columns.standard :] else None
        if not isinstance(tokens, list) or not (
            forms is None or (isinstance(forms, list) and len(forms) == len(tokens))
        ):
            return None  # Read as a pair of sentences.
        dialect = [cell_text(tokens, n) for n in range(len(tokens))]
        segment = Segment(
            sheet.address(position), dialect, True, [(sheet, position, n) for n in range(len(tokens))]
        )
        self._lists[sheet, position] = list(forms or [None] * len(tokens))
        if columns.standard is not None:
            segment.standard = [None if form is None else str(form) for form in self._lists[sheet, position]]
        return segment

    def _word_segments(self, sheet: Sheet, columns: Columns, sample: list[str]) -> Iterator[Segment]:
        # In a list of distinct words, a word's neighbours are no context for it.
        named_words = role_of(sheet.names[columns.dialect]) is Role.WORD
        groups = list(self._word_groups(sheet, columns))
        is_grouped = "utterance" in columns.fields or len(groups) > 2
        is_running = named_words or is_grouped or len(set(sample)) < 0.9 * len(sample)
        for group in groups:
            positions: list[int] = []
            forms: list[str | None] = []
            for position in group:
                form = self._form(sheet.rows[position], columns)
                if cell_text(sheet.rows[position], columns.dialect).strip():
                    positions.append(position)
                    forms.append(form)
                elif form and forms:  # A split word has its second part on a row of its own.
                    forms[-1] = f"{forms[-1] or ''} {form}".lstrip()
            words = [cell_text(sheet.rows[position], columns.dialect).strip() for position in positions]
            if not is_running:
                parts = [slice(n, n + 1) for n in range(len(words))]
            else:
                parts = (
                    [slice(None)]
                    if "utterance" in columns.fields and 0 < len(words) < SAMPLE
                    else list(runs(words))
                )
            for part in parts:
                own = positions[part]
                segment = Segment(
                    sheet.address(own[0]), words[part], True, [(sheet, position) for position in own]
                )
                segment.standard = None if columns.standard is None else forms[part]
                self._add_facts(segment, columns, sheet.rows[own[0]], sheet.rows[own[-1]])
                yield segment

    def _word_groups(self, sheet: Sheet, columns: Columns) -> Iterator[list[int]]:
        """Rows that belong together: a blank row, another speaker or another utterance number ends them."""
        keys = [
            columns.fields[name]
            for name in ("speaker", "utterance", "file", *PLACE_FIELDS)
            if name in columns.fields
        ]
        current, blanks, rows = [""] * len(keys), 0, dict(sheet.body())

        def key(position: int) -> tuple[object, ...]:
            nonlocal current, blanks
            row = rows[position]
            blanks += not any(row)
            # A cell that is merged over several rows has its value in the first.
            current = [cell_text(row, column) or last for column, last in zip(keys, current, strict=True)]
            return blanks, *current

        for _, group in groupby(rows, key):
            if positions := [position for position in group if any(rows[position])]:
                yield positions

    def _form(self, row: Row, columns: Columns) -> str | None:
        """An empty cell is a merged word in a model's column, and a gap in a person's."""
        form = cell_text(row, columns.standard)
        return form if form.strip() else "" if columns.model else None

    def _add_facts(self, segment: Segment, columns: Columns, first: Row, last: Row) -> None:
        fields = columns.fields
        segment.speaker = cell_text(first, fields.get("speaker")).strip() or None
        if fields:
            segment.start = to_seconds(cell_text(first, fields.get("start")))
            segment.end = to_seconds(cell_text(last, fields.get("end")))
            facts = {
                name: text for name in PLACE_FIELDS if (text := cell_text(first, fields.get(name)).strip())
            }
            segment.facts = facts or None

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        found = []
        for sheet, position, *token in segment.slots:
            row = sheet.rows[position]
            columns = [column for column, name in enumerate(sheet.names[: len(row)]) if tag_of(name) == tag]
            if token:
                found.append(
                    " ".join(cell_text(row[c], token[0]) for c in columns if isinstance(row[c], list))
                )
            else:
                found.append(" ".join(cell_text(row, column) for column in columns))
        return found

    def _add_layer(self, model: str) -> None:
        for sheet, columns in self.columns.items():
            name = layer_name(sheet.labels[columns.dialect], model, sheet.names)
            columns.standard, columns.model = self._file.add_column(sheet, name, stamp(model)), model
        self._lists = {place: [None] * len(forms) for place, forms in self._lists.items()}
        self.encoding = self._file.encoding

    def _write(self, slot: Any, form: str) -> None:
        sheet, position, *token = slot
        column = self.columns[sheet].standard
        assert column is not None
        if token:
            self._lists[sheet, position][token[0]] = form
            self._changed_lists.add((sheet, position))
        else:
            self._file.put(sheet, position, column, form)

    def to_bytes(self) -> bytes:
        for sheet, position in self._changed_lists:
            self._file.put(sheet, position, self.columns[sheet].standard or 0, self._lists[sheet, position])
        self._file.encoding = self.encoding
        return self._file.to_bytes()
