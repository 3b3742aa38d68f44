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
from dialect_norm.formats.review_sheet.passage import Found
from dialect_norm.formats.review_sheet.position import WordPosition, address_of, setting_of
from dialect_norm.formats.review_sheet.sheet import Answer, open_sheet, read_answers
from dialect_norm.formats.source import Source
from dialect_norm.formats.transcripts import Transcript
from dialect_norm.review.layers import Placed, SentenceLayer, WordLayer
from dialect_norm.review.occurrences import Occurrence, find_occurrences
from dialect_norm.review.record import Entries, Entry, Record, WordKey, correcting, key_of
from dialect_norm.review.sampling import Estimate
from dialect_norm.review.spreading import WordAnswers, own_form


@dataclass
class Outcome:
    corrected: int = 0
    confirmed: int = 0  # marked as right
    earlier: int = 0  # corrections that the files already had
    elsewhere: int = 0  # answers for other files than the one that was named
    files: list[Path] = field(default_factory=list)  # those that changed
    faults: list[str] = field(default_factory=list)  # one line for each row or file that was left
    failed: dict[Path, int] = field(default_factory=dict)  # the files that were left, and their answered rows
    depending: int = 0  # rows that were marked as depending on context
    unmet: int = 0  # rows by word whose word and suggestion no file has
    estimate: Estimate | None = None  # of the layer's accuracy, if the sheet is a random sample

    def summary(self) -> str:
        counts = {
            "Words corrected": self.corrected,
            "Files changed": len(self.files),
            "Marked as right": self.confirmed,
            "Already corrected": self.earlier,
            "Words whose occurrences the next sheet asks about": self.depending,
            "Answers for other files": self.elsewhere,
            "Answers for words that the files do not have with that suggestion": self.unmet,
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

    A row by word serves every file. A row that no longer matches is left and named.
    `overwrite` lets this sheet overrule the answers of others.
    """
    sheet, source, options = Path(sheet), Path(source), options or ReadOptions()
    source.stat()
    answers, faults = read_answers(sheet, open_sheet(sheet, options.encoding), ("file", "id"))
    if not answers and not faults:
        raise DialectNormError(f'{sheet}: has no answers. Fill in "correction" or "ok", and save it.')
    # A row that cannot be read is more likely a correction than a tick, so the rest would be no random sample.
    outcome = Outcome(faults=faults, estimate=None if faults else Estimate.of(answers))
    by_word = WordAnswers.of(answers, faults)
    # Two people's sheets may have one name.
    is_beside = sheet.resolve().parent in (source.resolve(), source.resolve().parent)
    name = sheet.name if is_beside else f"{sheet.resolve().parent.name}/{sheet.name}"
    applier = _Applier(name, overwrite, outcome, by_word)
    by_file = _by_file([answer for answer in answers if not answer.scope], source, outcome)
    if by_word.rows or options.tiers or options.column:
        files = Source.whole(source, options).files  # It refuses a tier or a column that no file can have.
        by_file |= {path: by_file.get(path, []) for path in files if by_word.rows}
    with ExitStack() as locks:
        records = cache(lambda folder: locks.enter_context(correcting(folder)))
        # Every run locks the folders in one order, so no two wait for each other.
        for path in progress(sorted(by_file, key=lambda path: path.parent.resolve()), "Correcting", "files"):
            rows = by_file[path]
            try:
                path.stat()
                record = records(path.parent.resolve())
                own = options_for(path, source if source.is_dir() else source.parent, options)
                transcript = Transcript.of(open_document(path, own))
                if not transcript.document.has_layer:
                    asked = (rows[0][1] if rows else answers[0]).file or path.name
                    raise _no_layer(transcript.document, source, sheet, asked)
                applier.apply(transcript, rows, record)
            except (DialectNormError, OSError) as error:
                if not source.is_dir():
                    raise
                left = f"Its rows were not applied: {len(rows):,}." if rows else "It stays as it is."
                faults.append(f"{describe_error(error)} {left}")
                outcome.failed[path] = len(rows)
    outcome.depending = sum(by_word.rows[key].depends for key in by_word.met)
    outcome.unmet = len(by_word.rows) - len(by_word.met)
    faults += applier.overruled.values()
    return outcome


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
    by_word: WordAnswers
    overruled: dict[WordKey, str] = field(
        default_factory=dict
    )  # a fault for each row that another sheet contradicts

    def apply(self, transcript: Transcript, rows: Sequence[Placed], record: Record) -> None:
        """Nothing is counted or recorded until the file is safely written."""
        document = transcript.document
        by_address: dict[str, list[Placed]] = defaultdict(list)
        for place, answer in sorted(rows, key=lambda row: row[0]):
            by_address[place.address].append((place, answer))
        segments = {address_of(segment): segment for segment in document.segments}
        own, recorded = Outcome(), record.of_file(document.path.name)
        answered = defaultdict(dict, {address: entries.copy() for address, entries in recorded.items()})
        for address, placed in by_address.items():
            answered[address] |= self._segment(
                document, segments.get(address), placed, answered[address], own
            )
        marks: dict[WordKey, bool] = {}
        for words in filter(None, find_occurrences(transcript, answered) if self.by_word.rows else ()):
            answered[address_of(words[0].segment)] |= self._spread(document, words, marks, own)
        if own.corrected:
            document.save(document.layer_path, overwrite=True)
            self.outcome.files.append(document.layer_path)
        recorded.update(answered)
        record.depends = {key for key in (*record.depends, *marks) if marks.get(key, True)}
        self.outcome.corrected += own.corrected
        self.outcome.confirmed += own.confirmed
        self.outcome.earlier += own.earlier
        self.outcome.faults += own.faults

    def _is_protected(self, past: Entry) -> bool:
        """Whether it is another sheet's answer."""
        return not self.overwrite and past.sheet not in (self.sheet, PurePosixPath(self.sheet).name)

    def _spread(
        self, document: Document, words: Sequence[Occurrence], marks: dict[WordKey, bool], outcome: Outcome
    ) -> Entries:
        """Give one segment's words their answers by word. `marks` notes whether each depends on context."""
        segment = words[0].segment
        layer = WordLayer(segment) if segment.by_word else SentenceLayer(segment, [], {})
        entries: Entries = {}
        for word, row in self.by_word.answering(words):
            marks[word.key] = row.depends
            if row.depends:
                continue
            form, place, past = own_form(row, word), word.place, word.entry if word.is_answered else None
            is_there = form == word.form or (past is not None and form == past.form)
            if is_there:
                outcome.confirmed += row.form == row.suggestion
                outcome.earlier += row.form != row.suggestion
            elif past and self._is_protected(past):
                self.overruled[word.key] = (
                    f'{row.row}: "{row.dialect}" has the answer "{past.form}" from {past.sheet}. '
                    "Pass `overwrite=True` to replace it."
                )
                continue
            else:
                layer.replace(place, Found(word.form, word.offset, word.offset + word.size), form)
                outcome.corrected += 1
            entries[key_of(place)] = (
                past if past and is_there else Entry(form, self.sheet, word.end - word.start, word.key[1])
            )
        document.set_standard(segment, layer.changes())
        return entries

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
        is_repeat = past is not None and past.form == answer.form and past.row is None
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
        elif past and past.row is None and found.form == past.form and self._is_protected(past):
            raise DialectNormError(
                f'has the answer "{past.form}" from {past.sheet}. Pass `overwrite=True` to replace it.'
            )
        else:
            layer.replace(place, found, answer.form)
            outcome.corrected += 1
        return past if past and is_repeat else Entry(answer.form, self.sheet, place.end - place.start)
