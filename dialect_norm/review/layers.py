"""One segment's standard layer while it is being corrected: a form for each word, or one sentence."""

from collections.abc import Sequence

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats import Segment
from dialect_norm.formats.review_sheet.passage import Found, History, Passage
from dialect_norm.formats.review_sheet.position import WordPosition
from dialect_norm.formats.review_sheet.recasing import spread
from dialect_norm.formats.review_sheet.running_text import Edit, Sentence, pieces_of
from dialect_norm.formats.review_sheet.sheet import Answer
from dialect_norm.review.record import Entries, key_of

Placed = tuple[WordPosition, Answer]
_NO_LAYER = "has no standard layer there. Add one to the utterance, or normalize the file again."


class WordLayer:
    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._edits: dict[int, str] = {}

    def find(self, place: WordPosition, answer: Answer, forms: Sequence[str]) -> Found | None:
        """The first of the forms that the answer's word has now. None if it has another."""
        span = place.offset, place.offset + place.size
        entries = (self._segment.standard or [])[slice(*span)]
        if not entries:
            raise DialectNormError(_NO_LAYER)
        if entries[0] is None:
            return Found(None, *span)
        now = pieces_of(" ".join(filter(None, entries)))
        return next((Found(form, *span) for form in forms if pieces_of(form) == now), None)

    def replace(self, place: WordPosition, found: Found, form: str) -> None:
        self._edits.update(
            enumerate(spread(form, self._segment.dialect[found.first : found.last]), found.first)
        )

    def changes(self) -> list[str | None]:
        """As `Document.set_standard` takes them."""
        return [self._edits.get(position) for position in range(len(self._segment.dialect))]


class SentenceLayer:
    """Has the methods of `WordLayer`. Answers come in the order of their words."""

    def __init__(self, segment: Segment, rows: Sequence[Placed], past: Entries) -> None:
        standard = segment.standard[0] if segment.standard else None
        self._dialect, self._sentence = segment.dialect[0], None if standard is None else Sentence(standard)
        self._answered = {piece for entry in past.values() for piece in pieces_of(entry.form)}
        self._edits: list[Edit] = []
        recorded = [(place, past[key_of(place)].form) for place, _ in rows if key_of(place) in past]
        # The file may have been normalized anew since the record was made, or have been moved without it.
        self._histories = [
            History((place.offset, place.offset + place.size, form) for place, form in answers)
            for answers in (recorded, [], [(place, answer.form) for place, answer in rows])
        ]

    def find(self, place: WordPosition, answer: Answer, forms: Sequence[str]) -> Found | None:
        if self._sentence is None:
            raise DialectNormError(_NO_LAYER)
        passage = Passage.of(answer.suggested_context, answer.suggestion, place.offset)
        if passage is None:
            raise DialectNormError('cannot be found without its "suggested_context". Put that cell back.')
        found = passage.find(self._sentence.pieces, forms, self._histories, self._answered)
        return None if found and self._edits and found.first < self._edits[-1].last else found

    def replace(self, place: WordPosition, found: Found, form: str) -> None:
        before, after = self._dialect[place.start - 1 : place.start], self._dialect[place.end : place.end + 1]
        self._edits.append(Edit(found.first, found.last, form, before, after))

    def changes(self) -> list[str | None]:
        return [self._sentence.edited(self._edits) if self._sentence and self._edits else None]
