"""The model's words beside the forms that a layer has for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import prod

from rapidfuzz.distance import Levenshtein

from dialect_norm.alignment.words import align_words
from dialect_norm.core.folding import fold
from dialect_norm.core.result import Alternative, Result, Token
from dialect_norm.corpora.lines import with_cut_off
from dialect_norm.formats import Segment
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.review_sheet.recasing import bare
from dialect_norm.formats.review_sheet.running_text import Sentence, pieces_of
from dialect_norm.text.assembly import replace_words


@dataclass
class Unit:
    """A word of `text`, with those that the model merged into it."""

    text: str
    tokens: list[Token]
    confidence: float
    offset: int  # as in `WordPosition`
    size: int = 1
    form: str | None = None  # in the layer, if there is one
    touched: bool = False  # words were put in beside it

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @cached_property
    def readings(self) -> list[Alternative]:
        """The model's forms, best first. Those of a merge each change one word."""
        tokens, others = self.tokens, []
        for token in tokens:
            rest = prod(other.confidence for other in tokens if other is not token)
            for form, confidence in token.alternatives:
                swapped = [Token("", form, start=t.start, end=t.end) if t is token else t for t in tokens]
                others.append(Alternative(self._joined(swapped), confidence * rest))
        others.sort(key=lambda reading: -reading.confidence)
        return [Alternative(self._joined(tokens), self.confidence), *others]

    @cached_property
    def is_edited(self) -> bool:
        """Whether the layer departs from the model here in any way."""
        best = self.readings[0].standard
        return self.touched or (
            self.form not in (None, best) and pieces_of(self.form or "") != pieces_of(best)
        )

    @cached_property
    def differs(self) -> bool:
        """Whether it departs in more than capitals and marks."""
        return self.is_edited and plain(self.form or "") != plain(self.readings[0].standard)

    def _joined(self, tokens: Sequence[Token]) -> str:
        return " ".join(replace_words(self.text, tokens, *self.span).split())


def plain(form: str) -> str:
    return fold(bare(form))


def units_of(segment: Segment, text: str, tokens: Sequence[Token]) -> list[Unit]:
    units: list[Unit] = []
    for position, token in enumerate(tokens):
        token = token if segment.by_word else with_cut_off(text, token)
        if units and is_merged(text, units[-1].tokens[-1], token):
            units[-1].tokens.append(token)
            units[-1].size += 1
            units[-1].confidence *= token.confidence
        else:
            units.append(Unit(text, [token], token.confidence, position))
    return units


def is_merged(text: str, last: Token, token: Token) -> bool:
    """No word is merged across punctuation or a pause."""
    is_dropped = not any(map(str.isalnum, token.standard)) and has_letters(token.dialect)
    return is_dropped and last.dialect[-1:].isalpha() and text[last.end : token.start] in ("", " ")


def place_in_layer(
    segment: Segment, result: Result, units: Sequence[Unit], answers: Sequence[str]
) -> Sentence | None:
    """Give the units their forms in the layer. For running text, give them their pieces of the returned sentence.

    `answers` are the forms that sheets have put into the segment.
    """
    layer = segment.standard or [None] * len(segment.dialect)
    if segment.by_word:
        for unit in units:
            forms = layer[unit.offset : unit.offset + unit.size]
            unit.form = None if forms[0] is None else " ".join(" ".join(filter(None, forms)).split())
        return None
    sentence = Sentence(result.text if layer[0] is None else layer[0])
    text, expected, position = segment.dialect[0], [], 0
    for unit in units:
        start, end = unit.span
        expected += pieces_of(text[position:start])
        own = pieces_of(replace_words(text, unit.tokens, start, end))
        unit.offset, unit.size, position = len(expected), len(own), end
        expected += own
    expected += pieces_of(text[position:])
    if expected and expected != sentence.pieces:
        _follow_edits(expected, sentence, units, set(pieces_of(" ".join(answers))))
    return sentence


def _follow_edits(expected: list[str], sentence: Sentence, units: Sequence[Unit], answered: set[str]) -> None:
    forms = align_words([expected], [" ".join(sentence.pieces)])[0]
    cuts = list(accumulate((len(pieces_of(form)) for form in forms), initial=0))
    # A word that a person has put in may belong to the word on either side of it.
    insertions = {
        start
        for kind, start, _, first, last in Levenshtein.opcodes(expected, sentence.pieces).as_list()
        if kind == "insert" and any(p[0].isalnum() and p not in answered for p in sentence.pieces[first:last])
    }
    for unit in units:
        first, last = unit.offset, unit.offset + unit.size
        unit.touched = first in insertions or last in insertions
        unit.offset, unit.size = cuts[first], cuts[last] - cuts[first]
        unit.form = sentence.between(cuts[first], cuts[last])
