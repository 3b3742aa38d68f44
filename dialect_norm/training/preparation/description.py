"""What a model's description gains from its further sources."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.leakage import fingerprint
from dialect_norm.text.casing import Capital
from dialect_norm.text.nouns import context_features, own_features
from dialect_norm.text.trigrams import common_trigrams
from dialect_norm.training.preparation.examples import Example, Kind
from dialect_norm.training.preparation.mixture import Source

RARE_LETTER = 2000  # a letter in fewer than one of so many distinct words has not been learned
NOUN_SHARE = 0.15  # of the words inside sentences; with more capitals than that, nouns have them
FEWEST_WORDS = 10_000  # that show a language's trigrams, or its capitals
MOST_CASES = 12  # of one word; the endings are to learn from many words
POLITE = {
    "sie",
    "ihnen",
    "ihr",
    "ihre",
    "ihrem",
    "ihren",
    "ihrer",
    "ihres",
    "euch",
    "euer",
    "du",
    "dich",
    "dir",
}


def describe_sources(info: ModelInfo, sources: Sequence[Source], examples: Sequence[Example]) -> None:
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
    info.nouns = (
        noun_weights([example for example in examples if example.kind is Kind.STANDARD]) or info.nouns
    )


def noun_weights(text: Sequence[Example]) -> dict[str, float]:
    """The weights for `text.nouns.Nouns`, and none unless the standard text gives its nouns capitals."""
    inside = Counter(capital for example in text for capital in example.capitals[1:])
    if inside.total() < FEWEST_WORDS or inside[Capital.INSIDE] < NOUN_SHARE * inside.total():
        return {}
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    counts = Counter(word for example in text for word in example.words[1:])
    random, rows, answers = Random(0), [], []
    for example in text:
        words, raised = [*example.words, ""], [*example.capitals, Capital.NONE]
        for n in range(1, len(example.words)):
            if random.random() * counts[words[n]] < MOST_CASES + counts[words[n]] ** 0.6:
                after_is_noun = bool(raised[n + 1]) and words[n + 1] not in POLITE
                features = own_features(words[n]) + context_features(
                    words[n - 1], words[n], words[n + 1], after_is_noun
                )
                rows.append(dict.fromkeys(features, 1))
                answers.append(bool(raised[n]) and words[n] not in POLITE)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    model = LogisticRegression(
        C=1.5, l1_ratio=1, solver="liblinear", fit_intercept=False, tol=2e-3, random_state=0
    )
    weights = model.fit(matrix, answers).coef_[0].round(1).tolist()
    return {name: weight for name, weight in zip(vectorizer.feature_names_, weights, strict=True) if weight}
