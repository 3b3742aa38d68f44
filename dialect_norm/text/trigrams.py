"""Letter trigrams, which tell whether a text is in the language that a model knows."""

from collections import Counter
from collections.abc import Iterable, Mapping


def count_trigrams(words: Mapping[str, int]) -> Counter[str]:
    """From the counts of folded words. `_` marks a word's edges."""
    counts = Counter[str]()
    for word, count in words.items():
        marked = f"_{word}_"
        for start in range(len(word)):
            counts[marked[start : start + 3]] += count
    return counts


def common_trigrams(texts: Iterable[Mapping[str, int]], share: float = 0.9) -> list[str]:
    """The commonest ones, which together make up that share of the texts. Each text weighs the same."""
    shares: dict[str, float] = {}
    for counts in map(count_trigrams, texts):
        total = counts.total()
        for trigram, count in counts.items():
            shares[trigram] = shares.get(trigram, 0.0) + count / total
    common, left = [], share * sum(shares.values())
    for trigram in sorted(shares, key=lambda trigram: (-shares[trigram], trigram)):
        if left <= 0:
            break
        common.append(trigram)
        left -= shares[trigram]
    return sorted(common)
