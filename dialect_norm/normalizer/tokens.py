"""From a line's words and a model's readings of them to tokens, with their capitals and marks."""

from collections.abc import Iterator, Mapping
from functools import partial

from dialect_norm.core.result import Alternative, Token
from dialect_norm.models.base import Readings, WordModel
from dialect_norm.normalizer.caution import Caution
from dialect_norm.text.casing import Capital, capitals_of, with_capitals
from dialect_norm.text.marks import parted_first, with_marks
from dialect_norm.text.names import Names
from dialect_norm.text.nouns import Nouns
from dialect_norm.text.reading import Reader, Reading
from dialect_norm.text.text_forms import TextForms
from dialect_norm.text.word_list import WordList

ALTERNATIVES = 4
SENTENCE_BREAKS = frozenset('.!?…:"«»„“”')

_alternative = partial(tuple.__new__, Alternative)  # twice as fast as the class's own constructor

Line = list[tuple[int, Reading]]  # each word with the start of its chunk


class TokenMaker:
    """For one model, with the user's tables. `running` is text, as opposed to a corpus's tokens."""

    def __init__(
        self, model: WordModel, character_table: Mapping[str, str], word_list: Mapping[str, str]
    ) -> None:
        self._casing = model.info.casing
        self._caution = Caution(model) if model.info.cautious else None
        usual = self._caution.letters.respell if self._caution else None
        self.reader = Reader(model.info.characters, model.known_words, character_table, usual)
        self._text_forms = TextForms(model.info.text_forms) if model.info.text_forms else None
        self._nouns = Nouns(model.info.nouns) if model.info.nouns else None
        self._names = Names(model.info.casing, model.known_words)
        self._word_list = WordList(word_list, self.reader)

    def make(self, text: str, line: Line, answers: Iterator[Readings], running: bool) -> list[Token]:
        casing = self._casing
        case = casing.as_text if running else casing.as_corpus
        tokens: list[Token] = []
        # Where a sentence opens, a capital that stands for a sound is the sentence's too.
        opening = casing.opening if running else ""
        respelled = self._text_forms.readings if running and self._text_forms else None
        checked = self._caution.checked if self._caution else None
        for offset, reading in line:
            (start, end, letters, marks, cut_off, _), _, spoken, _, _, unread = reading
            start, end = offset + start, offset + end
            source = text[start:end]
            if not spoken:
                tokens.append(Token(source, source, 0.0 if unread else 1.0, (), start, end))
                continue
            readings = respelled(spoken, next(answers)) if respelled else next(answers)
            if checked:
                readings = checked(reading, readings, running)
            if marks:
                readings = parted_first(readings[: ALTERNATIVES + 1], marks)
            forms: dict[str, float] = {}
            inside = (
                opening
                and letters[0] in opening
                and tokens
                and line[len(tokens) - 1][1].model_input
                and SENTENCE_BREAKS.isdisjoint(text[tokens[-1].end : start])
            )
            for form, probability in readings[: ALTERNATIVES + 1]:
                spelling = letters.lower() if inside and casing.opens_with_sound(letters, form) else letters
                form = case(spelling, form.rstrip("-|") if cut_off else form)
                form = with_marks(letters, form, marks) if marks else form
                forms[form] = forms.get(form, 0.0) + probability
            probability = forms.pop(form := next(iter(forms)))
            alternatives = tuple(map(_alternative, forms.items())) if forms else ()
            tokens.append(Token(source, form, probability, alternatives, start, end))
        if running:
            if capitals := _has_capitals(text, line):
                self._names.keep(text, line, tokens)
            if self._nouns:
                read = [
                    token for token, (_, reading) in zip(tokens, line, strict=True) if reading.model_input
                ]
                self._nouns.capitalize(
                    read, capitals and Capital.INSIDE in self.capitals(text, line, running)
                )
        if self._word_list:
            for position, form in self._word_list.matches([reading.listed for _, reading in line]):
                word, token = line[position][1].word, tokens[position]
                form = form.removesuffix("-") if word.cut_off else form
                token.standard = with_marks(word.letters, with_capitals(form, word.letters), word.marks)
                token.confidence, token.alternatives = 1.0, ()
        return tokens

    def capitals(self, text: str, line: Line, running: bool) -> list[Capital]:
        """Of the words that the model reads. In running text, stress and sounds do not count."""
        read = [entry for entry in line if entry[1].model_input]
        if not _has_capitals(text, line):
            return [Capital.NONE] * len(read)

        def opens(n: int) -> bool:
            gap = text[read[n - 1][0] + read[n - 1][1].word.end : read[n][0] + read[n][1].word.start]
            return not n or not SENTENCE_BREAKS.isdisjoint(gap)

        capitals = capitals_of([reading.word.letters for _, reading in read], opens)
        if running and any(capitals):
            for n, capital in enumerate(capitals):
                if capital > Capital.FIRST and self._names.is_transcribed(read[n][1]):
                    capitals[n] = Capital.NONE
        return capitals


def _has_capitals(text: str, line: Line) -> bool:
    """False for most lines of most transcripts, which spares them the work on names."""
    return bool(line) and not text[line[0][0] : line[-1][0] + line[-1][1].word.end].islower()
