"""Word errors on running text: case folded, without punctuation and marks, and any listed form counting as right."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from dialect_norm.core.corpus import Utterance
from dialect_norm.normalizer import Normalizer
from dialect_norm.text.assembly import replace_words

# The columns of a dataset that keeps each sentence as it was written.
TEXT_FACTS: dict[str, type] = {"text": str, "answers": str}
CONFIDENT = 0.9

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}\-]+")


class Answer(NamedTuple):
    """A word's place in its text, and its right forms, the best first."""

    start: int
    end: int
    forms: list[str]


class ScoredWord(NamedTuple):
    word: str
    form: str
    right_forms: list[str]
    confidence: float
    right: bool


def text_facts(text: str, answers: list[Answer]) -> dict[str, Any]:
    return {"text": text, "answers": json.dumps(answers, ensure_ascii=False)}


def scored_words(normalizer: Normalizer, utterances: Iterable[Utterance]) -> Iterator[ScoredWord]:
    """Each utterance is normalized as a line of text, with no label."""
    lines = list(map(_line, utterances))
    for (text, answers), result in zip(lines, normalizer.stream(text for text, _ in lines), strict=True):
        starts = [token.start for token in result.tokens]
        for start, end, forms in answers:
            first = bisect_left(starts, start + 1)
            first -= first > 0 and result.tokens[first - 1].end > start
            tokens = result.tokens[first : bisect_left(starts, end)]
            if not tokens:
                form = text[start:end]
            elif tokens[0].start < start or tokens[-1].end > end:
                form = _share_of(
                    text, start, end, replace_words(text, tokens, tokens[0].start, tokens[-1].end), tokens
                )
            else:
                form = replace_words(text, tokens, start, end)
            confidence = min((token.confidence for token in tokens), default=1.0)
            yield ScoredWord(text[start:end], form, forms, confidence, _plain(form) in map(_plain, forms))


def _share_of(text: str, start: int, end: int, form: str, tokens: list[Any]) -> str:
    """The part of a longer token's form that belongs to a word, as for `d` in `d'Frau`."""
    whole = text[tokens[0].start : tokens[-1].end]
    if form == whole:
        return text[start:end]
    parts, before = _plain(form).split(), len(_plain(text[tokens[0].start : start]).split())
    return parts[before] if len(parts) == len(_plain(whole).split()) > before else form


def word_errors(normalizer: Normalizer, utterances: Iterable[Utterance]) -> dict[str, float]:
    """The number of words, and in percent those that are wrong, those that are confident, and how right these are."""
    words = list(scored_words(normalizer, utterances))
    confident = [word.right for word in words if word.confidence >= CONFIDENT]
    return {
        "words": len(words),
        "errors": 100 * sum(not word.right for word in words) / max(len(words), 1),
        "confident": 100 * len(confident) / max(len(words), 1),
        "confident_right": 100 * sum(confident) / max(len(confident), 1),
    }


def _line(utterance: Utterance) -> tuple[str, list[Answer]]:
    facts = utterance.facts or {}
    if TEXT_FACTS.keys() <= facts.keys():
        return facts["text"], [Answer(*answer) for answer in json.loads(facts["answers"])]
    starts = accumulate((len(word) + 1 for word in utterance.dialect), initial=0)
    answers = [
        Answer(start, start + len(word), [form])
        for start, (word, form) in zip(starts, utterance.pairs(), strict=False)
        if not word.endswith("-")  # A false start is a transcription mark.
    ]
    return " ".join(utterance.dialect), answers


def _plain(form: str) -> str:
    return _NOT_LETTERS.sub(" ", form.casefold()).strip()
