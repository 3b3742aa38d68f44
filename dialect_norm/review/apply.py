"""Putting a sheet's answers into the files that it was made from."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

from dialect_norm.core.errors import DialectNormError, describe_error
from dialect_norm.core.progress import progress
from dialect_norm.formats import Document, ReadOptions, Segment, open_document
from dialect_norm.formats.extensions import TWO_FILES
from dialect_norm.formats.opening import options_for
from dialect_norm.formats.review_sheet.position import WordPosition, address_of, setting_of
from dialect_norm.formats.review_sheet.sheet import Answer, open_sheet, read_answers
from dialect_norm.formats.source import Source
from dialect_norm.formats.transcripts import Transcript
from dialect_norm.review.layers import Placed, SentenceLayer, WordLayer
from dialect_norm.review.record import Entries, Entry, Record, correcting, key_of


@dataclass
class Outcome:
    corrected: int = 0
    confirmed: int = 0  # marked as right
    earlier: int = 0  # corrections that the files already had
    elsewhere: int = 0  # answers for other files than the one that was named
    files: list[Path] = field(default_factory=list)  # those that changed
    faults: list[str] = field(default_factory=list)  # one line for each row or file that was left
    failed: dict[Path, int] = field(default_factory=dict)  # the files that were left, and their answered rows

    def summary(self) -> str:
        counts = {
            "Words corrected": self.corrected,
            "Files changed": len(self.files),
            "Marked as right": self.confirmed,
            "Already corrected": self.earlier,
            "Answers for other files": self.elsewhere,
            "Rows not applied, as named above": len(self.faults)
            - len(self.failed)
            + sum(self.failed.values()),
            "Files that could not be corrected": len(self.failed),
        }
        return " ".join(
            f"{name}: {n:,}." for position, (name, n) in enumerate(counts.items()) if n or not position
        )


def apply_sheet(
    sheet: str | Path, source: str | Path, options: ReadOptions | None = None, *, overwrite: bool = False
) -> Outcome:
    """Correct the standard layer of a file, or of a folder's files, in place.

    A row that no longer matches is left and named. `overwrite` lets this sheet overrule the answers of others.
    """
    sheet, source, options = Path(sheet), Path(source), options or ReadOptions()
    source.stat()
    answers, faults = read_answers(sheet, open_sheet(sheet, options.encoding), ("file", "id"))
    if not answers and not faults:
        raise DialectNormError(f'{sheet}: has no answers. Fill in "correction" or "ok", and save it.')
    applier = _Applier(sheet.name, overwrite, Outcome(faults=faults))
    by_file = _by_file(answers, source, applier.outcome)
    if options.tiers or options.column:
        Source(source, options)  # It refuses a tier or a column that no file can have.
    with ExitStack() as locks:
        records = cache(lambda folder: locks.enter_context(correcting(folder)))
        # Every run locks the folders in one order, so no two wait for each other.
        for path in progress(sorted(by_file, key=lambda path: path.parent.resolve()), "Correcting", "files"):
            rows = by_file[path]
            try:
                path.stat()
                record = records(path.parent.resolve())
                own = options_for(path, source if source.is_dir() else source.parent, options)
                document = Transcript.of(open_document(path, own)).document
                if not document.has_layer:
                    raise _no_layer(document, source, sheet, rows[0][1].file)
                applier.apply(document, rows, record)
            except (DialectNormError, OSError) as error:
                if not source.is_dir():
                    raise
                faults.append(f"{describe_error(error)} Its rows were not applied: {len(rows):,}.")
                applier.outcome.failed[path] = len(rows)
    return applier.outcome


def _no_layer(document: Document, source: Path, sheet: Path, asked: str) -> DialectNormError:
    """`asked` is the file that the sheet was made from."""
    fault = f"{document.path}: has no standard layer to correct."
    if document.options.format not in TWO_FILES:
        return DialectNormError(
            f"{fault} Run `dialect-norm normalize` with the sheet's model, and apply the sheet to its output."
        )
    if source.is_dir():
        dialect, standard = "DIALECT_FOLDER", "NORMALIZED_FOLDER"
    elif source.name == PurePosixPath(asked).name:
        dialect, standard = str(source), f"NORMALIZED{source.suffix or '.txt'}"
    else:
        dialect, standard = asked, str(source)
    command = shlex.join(["dialect-norm", "review", dialect, "--apply", str(sheet), "--standard", standard])
    return DialectNormError(
        f"{fault} Its layer is a second file, so name both the dialect text and the output of `normalize`: {command}"
    )


def _by_file(answers: Sequence[Answer], source: Path, outcome: Outcome) -> dict[Path, list[Placed]]:
    by_name: dict[PurePosixPath, list[Placed]] = defaultdict(list)
    for answer in answers:
        name = PurePosixPath(answer.file)
        if answer.place is None or not name.parts:
            outcome.faults.append(f"{answer.row}: has lost its id or its file. Put them back.")
        elif name.is_absolute() or ".." in name.parts or Path(answer.file).drive or "\\" in answer.file:
            outcome.faults.append(f'{answer.row}: the file "{answer.file}" is not inside {source}.')
        else:
            by_name[name].append((answer.place, answer))
    if source.is_dir():
        return {source / name: rows for name, rows in by_name.items()}
    parts = source.absolute().parts
    fitting = [name for name in by_name if parts[-len(name.parts) :] == name.parts]
    # A sheet of one file also serves its copy under another name, as every row is checked against the text.
    own = max(fitting, key=lambda name: len(name.parts)) if fitting else next(iter(by_name), None)
    if not fitting and len(by_name) > 1:
        raise DialectNormError(
            f"{source}: the sheet's answers are for other files, such as {own}. Name their folder."
        )
    outcome.elsewhere = sum(len(rows) for name, rows in by_name.items() if name != own)
    return {source: by_name[own]} if own else {}


@dataclass
class _Applier:
    sheet: str
    overwrite: bool
    outcome: Outcome

    def apply(self, document: Document, rows: Sequence[Placed], record: Record) -> None:
        """Nothing is counted or recorded until the file is safely written."""
        by_address: dict[str, list[Placed]] = defaultdict(list)
        for place, answer in sorted(rows, key=lambda row: row[0]):
            by_address[place.address].append((place, answer))
        segments = {address_of(segment): segment for segment in document.segments}
        own, answered = Outcome(), {}
        for address, placed in by_address.items():
            past = record.entries(document.path.name, address)
            answered[address] = self._segment(document, segments.get(address), placed, past, own)
        if own.corrected:
            document.save(document.layer_path, overwrite=True)
            self.outcome.files.append(document.layer_path)
        for address, entries in answered.items():
            record.entries(document.path.name, address).update(entries)
        self.outcome.corrected += own.corrected
        self.outcome.confirmed += own.confirmed
        self.outcome.earlier += own.earlier
        self.outcome.faults += own.faults

    def _segment(
        self, document: Document, segment: Segment | None, rows: list[Placed], past: Entries, outcome: Outcome
    ) -> Entries:
        text = " ".join(segment.dialect) if segment else ""
        layer = segment and (WordLayer(segment) if segment.by_word else SentenceLayer(segment, rows, past))
        forms: dict[str, set[str]] = defaultdict(set)
        for place, answer in rows:
            forms[key_of(place)].add(answer.form)
        entries: Entries = {}
        for place, answer in rows:
            key = key_of(place)
            try:
                if not (segment and layer) or place.setting != setting_of(
                    segment, text, place.start, place.end
                ):
                    raise DialectNormError(
                        "is not there any more, or its context has changed. Make a new sheet."
                    )
                if len(forms[key]) > 1:
                    raise DialectNormError("has different answers in two rows. Keep one.")
                if key not in entries:
                    entries[key] = self._row(layer, place, answer, past.get(key), outcome)
            except DialectNormError as error:
                outcome.faults.append(
                    f'{answer.row}: "{answer.dialect}" in {document.path}, {place.address} {error}'
                )
        if segment and layer and entries:
            document.set_standard(segment, layer.changes())
        return entries

    def _row(
        self,
        layer: WordLayer | SentenceLayer,
        place: WordPosition,
        answer: Answer,
        past: Entry | None,
        outcome: Outcome,
    ) -> Entry:
        is_repeat = past is not None and past.form == answer.form
        found = layer.find(place, answer, [answer.form, *([past.form] if past else []), answer.suggestion])
        if found is None and not is_repeat:
            raise DialectNormError(
                f'no longer has the standard form "{past.form if past else answer.suggestion}". '
                "The file's form stays; correct it there."
            )
        # What a person has done to the word since this answer was applied stands.
        if found is None or found.form == answer.form:
            outcome.confirmed += answer.form == answer.suggestion
            outcome.earlier += answer.form != answer.suggestion
        elif past and found.form == past.form and past.sheet != self.sheet and not self.overwrite:
            raise DialectNormError(
                f'has the answer "{past.form}" from {past.sheet}. Pass `overwrite=True` to replace it.'
            )
        else:
            layer.replace(place, found, answer.form)
            outcome.corrected += 1
        return past if past and is_repeat else Entry(answer.form, self.sheet)
