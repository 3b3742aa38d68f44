"""Generated dialect as further training data for a normalizer."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.progress import progress
from dialect_norm.corpora.reversal import word_pairs
from dialect_norm.generation.dialectalizer import RuleDialectalizer
from dialect_norm.generation.learning import learn_rules
from dialect_norm.generation.places import Location, SurveyPoints
from dialect_norm.generation.rules import RuleSet


def generate_corpus(
    lines: Iterable[str], like: Corpus, rules: RuleSet | None = None, seed: int = 0
) -> Corpus:
    """A sample of dialect for each line of standard text, as if a speaker of `like` had said it.

    The rules are learned from `like` unless they are given.
    """
    chance = random.Random(seed)
    # New forms are what a normalizer gains from.
    dialectalizer = RuleDialectalizer(replace(rules or learn_rules(like), caution=0))
    survey, points = SurveyPoints.of(like)
    by_place: dict[Location | None, list[tuple[str, Utterance]]] = defaultdict(list)
    for line in filter(str.strip, lines):
        number = chance.randrange(len(like))
        place = survey.places[points[number]]
        if rules and not place.located and dialectalizer.places:
            # A speaker from no known place may be from any that the rules know.
            named = [known for known in dialectalizer.places if known.name == place.name]
            place = chance.choice(named or dialectalizer.places)
        by_place[place].append((line, like.utterances[number]))
    utterances = []
    for location, items in progress(by_place.items(), "Generating dialect", "places"):
        for generated, (_, real) in zip(
            dialectalizer.stream((line for line, _ in items), location), items, strict=True
        ):
            pairs = []
            for word, form in zip(generated.words, generated.sample_words(chance), strict=True):
                split = word_pairs(form, word.standard)
                pairs += split if all(part for part, _ in split) else [(form, word.standard)] * bool(form)
            if pairs:
                dialect, standard = map(list, zip(*pairs, strict=True))
                utterances.append(
                    replace(real, dialect=dialect, standard=standard, id=None, file=None, verbatim=False)
                )
    chance.shuffle(utterances)
    return Corpus(utterances, Origin("generated dialect"))
