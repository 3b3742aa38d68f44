"""Learning rules and their maps from a corpus that has both layers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from dialect_norm.alignment.corpus_links import merged_pairs
from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.geography import coordinates
from dialect_norm.generation.places import SurveyPoints
from dialect_norm.generation.rules import Rule, RuleSet, word_key
from dialect_norm.generation.sound_learning import learn_sounds, ranked
from dialect_norm.maps.interpolation import MANY_PLACES, spacing
from dialect_norm.text.variants import variant_spelling

BACKOFF = 0.2
CAUTION = 0.1
BANDWIDTH = 1.5  # in spacings; it predicts left-out places best where there are many
LARGE_CORPUS = 100_000  # words; there the sound rules do as well for a word that was seen once
LONGEST_PHRASE = 4
# Signs that a rule file gives a meaning. A form with one of them is a transcriber's note, and not speech.
_RESERVED = re.compile(r"[|/#∅%=<>→⇒\[\]{}*…,;?!0]|: | [\d(]|\.\.")

Counts = dict[str, dict[str, Counter[int]]]  # by standard form, dialect form and survey point


def learn_rules(corpus: Corpus, min_count: int | None = None, name: str = "the learned rules") -> RuleSet:
    """A rule for every word that was seen `min_count` times, and sound rules for the rest.

    The sound rules also fill in where a word was seldom heard near the place.
    """
    survey, points = SurveyPoints.of(corpus)
    languages = Counter(utterance.language for utterance in corpus)
    language = max(languages, key=languages.__getitem__, default=None)
    # Swiss spelling has no ß, but much of the German text that users bring does.
    respell = {"ß": "ss"} if language == "gsw" else {}
    counts = _word_counts(corpus, points, str.maketrans(respell))
    if not counts:
        raise DialectNormError(
            f"{corpus.origin.name}: holds no word with a standard form to learn rules from."
        )
    if survey.located:
        dense = len(survey.located) >= MANY_PLACES
        bandwidth = BANDWIDTH * spacing(coordinates(survey.located)) if dense else survey.bandwidth_km
        survey = replace(survey, bandwidth=round(bandwidth, 1), reach=round(survey.reach_km))
    min_count = min_count or 1 + (corpus.token_count > LARGE_CORPUS)
    words = [
        Rule(standard, counts=ranked(forms), final=True)
        for standard, forms in sorted(counts.items())
        if sum(map(Counter.total, forms.values())) >= min_count
    ]
    classes, sounds = learn_sounds(counts)
    return RuleSet(
        words, [], [sounds], classes, survey, BACKOFF, respell, language, corpus.origin, name, CAUTION
    )


def _word_counts(corpus: Corpus, points: Sequence[int], respell: dict[int, str]) -> Counts:
    spelled = cache(lambda dialect, standard: _spelled(dialect, standard.translate(respell)))
    utterances = [[spelled(*pair) for pair in merged_pairs(utterance)] for utterance in corpus]
    counts: Counts = defaultdict(lambda: defaultdict(Counter))
    for pairs, point in zip(utterances, points, strict=True):
        for standard, dialect in pairs:
            if " " in standard and standard.count(" ") == dialect.count(" "):
                for word, form in zip(standard.split(), dialect.split(), strict=True):
                    counts[word][form][point] += 1
            if standard:
                counts[standard][dialect][point] += 1
    # A phrase that is contracted now and then is mostly said word by word, and that must be counted too.
    starts = {standard.partition(" ")[0] for standard in counts if " " in standard}
    for pairs, point in zip(utterances, points, strict=True):
        for first, (standard, dialect) in enumerate(pairs):
            for word, form in pairs[first + 1 : first + LONGEST_PHRASE] if standard in starts else ():
                standard, dialect = f"{standard} {word}", f"{dialect} {form}"
                if standard in counts:
                    counts[standard][dialect][point] += 1
    return counts


def _spelled(dialect: str, standard: str) -> tuple[str, str]:
    """The standard and the dialect form as rules spell them. Both are empty if they are not speech."""
    key, form = word_key(standard), " ".join(variant_spelling(dialect).split())
    speech = key and any(map(str.isalpha, form)) and not _RESERVED.search(form)
    return (key, form) if speech and key.count(" ") < LONGEST_PHRASE else ("", "")
