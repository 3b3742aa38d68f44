"""A bare correction, with the capitals and marks of the word that it is for."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from dialect_norm.alignment.words import align_words, join_forms
from dialect_norm.text.casing import with_capitals
from dialect_norm.text.marks import with_marks
from dialect_norm.text.words import Word, WordFinder

_FINDER = WordFinder()


def recased(correction: str, dialect: str, suggestion: str) -> str:
    """The correction with those capitals and marks of the dialect text that the suggestion has kept."""
    chunks = dialect.split()
    forms = spread(unicodedata.normalize("NFC", correction), chunks)
    forms = [_recased(form, chunk, suggestion) for form, chunk in zip(forms, chunks, strict=True)]
    text = ""
    for form, chunk in zip(forms, chunks, strict=True):
        # The comma after a merged word stays beside the word before it.
        is_leftover = form != chunk and not any(map(str.isalnum, form))
        text = text + form if is_leftover else f"{text} {form}"
    return text.strip()


def spread(form: str, tokens: Sequence[str]) -> list[str]:
    """A form for each of the dialect tokens that `form` stands for."""
    words = form.split()
    if len(words) == len(tokens):
        return words
    if len(words) <= 1 or len(tokens) == 1:
        return [form] + [""] * (len(tokens) - 1)
    return align_words([tokens], [form])[0]


def bare(text: str) -> str:
    """The words and numbers of a text, without punctuation and marks."""
    return join_forms([word.letters + "-" * word.cut_off for word in _words(text)])


def _words(text: str) -> list[Word]:
    words = list(_FINDER.words(text)) if text else []
    return [word for word in words if word.readable] or words


def _recased(form: str, chunk: str, suggestion: str) -> str:
    spoken, typed = _words(chunk), _words(form)
    if not spoken:
        return form
    before, after = chunk[: spoken[0].start], chunk[spoken[-1].end :]
    before, after = (marks if marks in suggestion else "" for marks in (before, after))
    if not typed:
        return before + form + after[spoken[-1].cut_off and after[:1] in "-/~" :]
    if typed[-1].cut_off and after[:1] in ("/", "~"):  # The file has its own sign for a cut-off.
        form = form.removesuffix("-")
    start, end = typed[0].start, typed[-1].end
    if not all(c.isalnum() or c.isspace() for c in form[:start] + form[end:]):
        # Marks that the person has typed are not doubled.
        before = "" if before in form[:start] else before.removesuffix(form[:start])
        after = "" if after in form[end:] else after.removeprefix(form[end:])
    letters, marks = "", []
    for word in spoken:
        marks += [(len(letters) + place, mark) for place, mark in word.marks if mark in suggestion]
        letters += word.letters
    core = _cased(form[start:end], letters, bare(suggestion) or letters)
    if marks and not any(word.marks for word in typed):
        core = with_marks(letters, core, marks)
    joiners = [chunk[first.end : second.start] for first, second in pairwise(spoken)]
    if len(joiners) == core.count(" ") and all(
        joiner in ("_", "=") and joiner in suggestion for joiner in joiners
    ):
        core = "".join(map(str.__add__, core.split(" "), [*joiners, ""]))
    return before + form[:start] + core + form[end:] + after


def _cased(form: str, word: str, suggestion: str) -> str:
    """A capital that only the model gave may have been its mistake, so that one is up to the person."""
    return form if suggestion.islower() else with_capitals(form, word if suggestion.isupper() else word[:1])
