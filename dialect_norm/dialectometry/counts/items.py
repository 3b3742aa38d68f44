"""Dialect words cut into the items that topics are made of."""

from collections.abc import Callable, Sequence

from scipy import sparse

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import progress
from dialect_norm.dialectometry.counts.survey import Survey, commonest, count_matrix

ITEMS = ("words", "2-grams", "3-grams", "4-grams", "morfessor")
MORFESSOR_WORDS = 4000  # the commonest train it


def count_items(survey: Survey, kind: str) -> tuple[list[str], sparse.csr_array]:
    """The items, and their counts as [sites, items]. In a part of a word, `_` is the word's edge."""
    if kind not in ITEMS:
        raise DialectNormError(f'no items "{kind}". The choices are: {", ".join(ITEMS)}.')
    words, counts = survey.words
    if kind == "words":
        return words, counts
    if kind == "morfessor":
        cut = _morfessor([words[n] for n in commonest(counts, MORFESSOR_WORDS)])
        items, of_word = count_matrix(map(cut, progress(words, "Segmenting", "words")))
    else:
        items, of_word = count_matrix(ngrams(word, int(kind[0])) for word in words)
    return items, counts @ of_word


def ngrams(word: str, size: int) -> list[str]:
    padded = f"_{word}_"
    return [padded[start : start + size] for start in range(max(len(padded) - size, 0) + 1)]


def _morfessor(words: Sequence[str]) -> Callable[[str], list[str]]:
    from dialect_norm.dialectometry.counts.morphs import Morphs  # only this kind of item needs numba

    morphs = Morphs.fit(words)

    def cut(word: str) -> list[str]:
        pieces = morphs.segment(word)
        pieces[0] = f"_{pieces[0]}"
        pieces[-1] = f"{pieces[-1]}_"
        return pieces

    return cut
