"""What a model's description gains from its further sources."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import copysign
from random import Random

from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.leakage import fingerprint
from dialect_norm.text.noun_model import SURE, context_features, own_features
from dialect_norm.text.trigrams import common_trigrams
from dialect_norm.training.preparation.examples import Example, Kind
from dialect_norm.training.preparation.mixture import TrainingSource

RARE_LETTER = 2000  # a letter in fewer than one of so many distinct words has not been learned
NOUN_SHARE = 0.15  # of the words inside sentences; with more capitals than that, nouns have them
FEWEST_WORDS = 10_000  # that show a language's trigrams, or its capitals
MOST_CASES = 12  # of one word; the endings are to learn from many words
SETTLED_CASES = 6
FOREIGN_SENTENCES = 10_000  # they show that a foreign word is no noun
# German writes these with a capital for politeness, which nothing in a transcript shows.
POLITE = frozenset(["sie", "ihnen", "ihr", "ihre", "ihrem", "ihren", "ihrer", "ihres"])


def describe_sources(info: ModelInfo, sources: Sequence[TrainingSource], examples: Sequence[Example]) -> None:
    """Record the sources and what they show: further letters, their trigrams, and whether nouns have capitals."""
    words: dict[int, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if example.kind is not Kind.FOREIGN:
            words[example.source].update(example.words)
    if info.trigrams or sum(counts.total() for counts in words.values()) >= FEWEST_WORDS:
        info.trigrams = sorted({*info.trigrams, *common_trigrams(words.values())})
    if not sources:
        return
    distinct = set[str]().union(*words.values())
    letters = Counter(letter for word in distinct for letter in set(word) if letter.isalpha())
    learned = {letter for letter, count in letters.items() if count * RARE_LETTER >= len(distinct)}
    info.characters = "".join(sorted(learned.union(info.characters)))
    for source in sources:
        if source.corpus.origin not in info.trained_on:
            info.trained_on.append(source.corpus.origin)
            info.fingerprints.append(fingerprint(source.corpus))
    info.nouns = noun_weights(sources) or info.nouns


def noun_weights(sources: Sequence[TrainingSource]) -> dict[str, float]:
    """The weights for `text.noun_model`, from the standard layers that give nouns capitals. There may be none."""
    text, foreign = [], []
    for source in sources:
        layer = [" ".join(utterance.standard or ()).split() for utterance in source.corpus]
        capitals = [word[0].isupper() for words in layer for word in words[1:]]
        if source.foreign:
            foreign += layer[:FOREIGN_SENTENCES]
        elif sum(capitals) >= NOUN_SHARE * len(capitals):
            text += layer
    if sum(map(len, text)) < FEWEST_WORDS:
        return {}
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    counts = Counter(word.casefold() for words in text + foreign for word in words[1:])
    random, rows, answers = Random(0), [], []
    for sentence in text + foreign:
        words = [*map(str.casefold, sentence), ""]
        nouns = [word[0].isupper() and word.lower() not in POLITE for word in sentence] + [False]
        for n in range(1, len(sentence)):
            if random.random() * counts[words[n]] < MOST_CASES + counts[words[n]] ** 0.6:
                around = context_features(words[n - 1], words[n], words[n + 1], nouns[n + 1])
                rows.append(dict.fromkeys(own_features(words[n]) + around, 1))
                answers.append(nouns[n])
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    model = LogisticRegression(
        C=1.5, l1_ratio=1, solver="liblinear", fit_intercept=False, tol=2e-3, random_state=0
    )
    weights = model.fit(matrix, answers).coef_[0].round(1).tolist()
    named = {name: weight for name, weight in zip(vectorizer.feature_names_, weights, strict=True) if weight}
    return named | _settled(
        named, counts, Counter(w.casefold() for words in text for w in words[1:] if w[0].isupper())
    )


def _settled(weights: dict[str, float], counts: Counter[str], capitals: Counter[str]) -> dict[str, float]:
    """Weights that put the common words of one spelling beyond the reach of their context."""
    settled = {}
    for word, count in counts.items():
        share = capitals[word] / count
        # A line may hold several sentences, so a word that often opens one has some capitals too.
        if count >= SETTLED_CASES and word not in POLITE and not 0.15 < share < 0.97:
            wanted = copysign(SURE + 0.1, share - 0.5)
            score = sum(weights.get(feature, 0.0) for feature in own_features(word))
            if score / wanted < 1:
                settled[f"w{word}"] = round(weights.get(f"w{word}", 0.0) + wanted - score, 1)
    return settled
