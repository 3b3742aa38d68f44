"""Asking once for each dialect word and suggestion, first where an answer should remove the most errors."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from dialect_norm.core.progress import notice
from dialect_norm.formats import ReadOptions, Source
from dialect_norm.formats.review_sheet.position import Everywhere
from dialect_norm.formats.review_sheet.recasing import bare
from dialect_norm.formats.review_sheet.sheet import Question
from dialect_norm.models.ranking.spans import Spans
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.judging import Judged, judged_words
from dialect_norm.review.occurrences import word_key
from dialect_norm.review.questions import BELOW
from dialect_norm.review.record import WordKey
from dialect_norm.review.units import plain

CONTEXTS, ALTERNATIVES = 3, 4
SHORT_CONTEXT = 6  # words on each side
MOST_SKIPPED = 2000  # edited occurrences that a row's id can name
# How often a project's standard has another form than one that the model is sure of, before any answers show it:
# for a word that the model leaves as it is, and for one that it changes.
MISMATCH = (0.02, 0.05)
# Norwegian has two written standards, each with a wide choice of forms.
MISMATCH_BY_LANGUAGE = dict.fromkeys(("no", "nb", "nn", "nor", "nob", "nno"), (0.15, 0.4))
MISMATCH_ROWS = 20  # answered rows that weigh as much as that guess
NEW_TEXT = 3  # times as much text as the reviewed one is expected for the model that learns the answers
DISCOUNT = 0.85  # a word that one text has n times is expected n minus this many times in the next
# What one answer removes of the doubt about a known word, which is mostly about its context.
IN_CONTEXT = 0.25
OTHER_SPELLING = 0.2  # what a row still teaches once its suggestion's commonest spelling is answered


def find_word_questions(
    source: str | Path,
    normalizer: Normalizer,
    options: ReadOptions | None = None,
    *,
    limit: int | None = None,
    differences: bool = False,
    dialect: str | None = None,
    file_labels: bool = False,
) -> list[Question]:
    """A row for each dialect word and suggestion of a file or a folder, ordered by its expected errors.

    The occurrences of words that were marked as depending on context come first, a row for each.
    """
    files = Source.whole(source, options)
    engine = SegmentNormalizer(normalizer, files.speakers, dialect, file_labels)
    rows: dict[WordKey, _Row] = defaultdict(_Row)
    answered: dict[WordKey, bool] = {}
    singles: list[Question] = []
    words = settled = 0
    for judged in judged_words(files, engine):
        word, words = judged.word, words + 1
        if judged.depends and not word.is_answered_singly and (word.is_answered or not judged.is_edited):
            singles.append(replace(judged.question(), count=1))
        elif word.is_answered:
            settled += 1
            surest = max((share for _, share in judged.alternatives), default=0.0)
            if not word.is_answered_singly and max(surest, judged.confidence) >= BELOW:
                answered[word.key] = word.key != word_key(word.spoken, word.form)
        elif (word.by_person or judged.is_edited) and not (differences and judged.differs):
            settled += 1
            if not word.by_person or differences:
                rows[word.key].skipped.append(word.place.setting)
        else:
            rows[word.key].add(judged)
    engine.report()

    mismatch = _mismatch(answered, normalizer.info.language)
    asked = [key for key, row in rows.items() if row.count and len(row.skipped) <= MOST_SKIPPED]
    errors = _expected_errors({key: rows[key] for key in asked}, mismatch, words, normalizer)
    asked.sort(key=lambda key: -errors[key])
    singles.sort(key=lambda question: question.confidence or 0)
    total, singles = len(singles) + len(asked), singles[:limit]
    asked = asked[: None if limit is None else limit - len(singles)]
    questions = singles + [rows[key].question(key, differences) for key in asked]
    if settled:
        way_out = "" if differences else " `differences=True` asks where the layer differs from the model."
        notice(f"Words that count as answered or edited, and are not asked again: {settled:,}.{way_out}")
    if singles:
        notice(f"The first {len(singles):,} rows are single occurrences of words that depend on context.")
    covered = sum(question.count or 0 for question in questions)
    part = f" of {total:,}" if len(questions) < total else ""
    notice(f"Rows to review: {len(questions):,}{part}. They stand for {covered:,} of the {words:,} words.")
    return questions


def _is_changed(key: WordKey) -> bool:
    return key[0] != key[1].lower()


def _mismatch(answered: dict[WordKey, bool], language: str | None) -> list[float]:
    """`MISMATCH`, moved toward the share of answered rows that were wrong although the model was sure."""
    shares = []
    for changed, guess in enumerate(MISMATCH_BY_LANGUAGE.get((language or "").partition("-")[0], MISMATCH)):
        wrong = [is_wrong for key, is_wrong in answered.items() if _is_changed(key) == changed]
        shares.append((sum(wrong) + guess * MISMATCH_ROWS) / (len(wrong) + MISMATCH_ROWS))
    return shares


def _expected_errors(
    rows: dict[WordKey, "_Row"], mismatch: list[float], words: int, normalizer: Normalizer
) -> dict[WordKey, float]:
    """What each answer should remove: in these files, and in new text once a model has learned it.

    A difference between the standards carries over to the suggestion's other spellings. The model's doubt does not.
    """
    forms: Counter[str] = Counter()
    commonest: dict[str, WordKey] = {}
    for key, row in sorted(rows.items(), key=lambda item: -item[1].count):
        forms[key[1]] += row.count
        commonest.setdefault(key[1], key)
    vocabulary, errors = getattr(normalizer.model, "vocabulary", None), {}
    hashes = Spans.of([form.lower() for form in forms]).hashes
    zipf = (
        dict(zip(forms, vocabulary.zipf(hashes).tolist(), strict=True))
        if vocabulary is not None and forms
        else {}
    )
    for key, row in rows.items():
        again, form = row.count - DISCOUNT, key[1]
        at_large = min(1.5, words * 10 ** (zipf.get(form, 0) - 9))
        taught = forms[form] - DISCOUNT + at_large if commonest[form] == key else OTHER_SPELLING * again
        doubt = 1 - row.confidence / row.count
        differing = (1 - doubt) * mismatch[_is_changed(key)]
        if row.count > 1 and key[0] in (normalizer.model.known_words or ()):
            doubt *= IN_CONTEXT
        errors[key] = doubt * (row.count + NEW_TEXT * again) + differing * (row.count + NEW_TEXT * taught)
    return errors


@dataclass(slots=True)
class _Row:
    count: int = 0
    confidence: float = 0.0  # summed over the occurrences, as are the alternatives' shares
    alternatives: dict[str, float] = field(default_factory=dict)
    examples: list[tuple[float, Question]] = field(default_factory=list)  # each with its confidence
    spelling: tuple[str, str] | None = None  # of word and suggestion; in lower case if any occurrence is
    skipped: list[str] = field(default_factory=list)

    def add(self, judged: Judged) -> None:
        self.count += 1
        self.confidence += judged.confidence
        for form, share in judged.alternatives:
            self.alternatives[form] = self.alternatives.get(form, 0.0) + share
        word = judged.word
        if not self.spelling or (word.spoken.islower() and not self.spelling[0].islower()):
            self.spelling = bare(word.spoken), bare(word.form)
        # The surest and the least sure occurrence show whether the word has two meanings.
        if len(self.examples) < CONTEXTS:
            self.examples.append((judged.confidence, judged.question()))
            self.examples.sort(key=lambda example: -example[0])
        elif not self.examples[-1][0] <= judged.confidence <= self.examples[0][0]:
            end = 0 if judged.confidence > self.examples[0][0] else -1
            self.examples[end] = judged.confidence, judged.question()

    def question(self, key: WordKey, any_layer: bool) -> Question:
        first, *others = (question for _, question in self.examples)
        dialect, suggestion = self.spelling or key
        ranked = map(bare, sorted(self.alternatives, key=self.alternatives.__getitem__, reverse=True))
        distinct = {plain(form): form for form in ranked if plain(form) != plain(suggestion)}
        return replace(
            first,
            dialect=dialect,
            suggestion=suggestion,
            alternatives=list(distinct.values())[:ALTERNATIVES],
            confidence=self.confidence / self.count,
            suggested_context="",
            place=Everywhere(any_layer, tuple(sorted(set(self.skipped)))),
            count=self.count,
            more_contexts=list(map(_in_brief, others)),
        )


def _in_brief(question: Question) -> str:
    left, right = question.left.split()[-SHORT_CONTEXT:], question.right.split()[:SHORT_CONTEXT]
    return " ".join([*left, f"«{question.dialect}»", *right])
