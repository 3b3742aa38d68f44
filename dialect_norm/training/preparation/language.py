"""Telling a corpus's standard language from its standard forms, so that its vocabulary can serve unasked."""

from collections import Counter

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import fold

SAMPLE = 1000  # distinct forms, the commonest ones
FEWEST = 30
LEAST_KNOWN = 0.5  # of the sample; a neighbouring language's list falls short of this


def guess_language(corpus: Corpus) -> str | None:
    """The code of the language whose common words cover most of the standard forms, if one does."""
    import wordfreq

    counts = Counter(word for _, form in corpus.pairs() for word in form.split() if word.isalpha())
    sample = {fold(word) for word, _ in counts.most_common(SAMPLE)}
    if len(sample) < FEWEST:
        return None
    best, best_score = None, 0.0
    for language, path in sorted(wordfreq.available_languages("small").items()):
        # Not `get_frequency_list`, which would keep every language in memory.
        zipfs = [
            9 - centibels / 100
            for centibels, words in enumerate(wordfreq.read_cBpack(path))
            for _ in sample.intersection(words)
        ]
        # Frequencies, and not coverage alone, part such close languages as Norwegian and Danish.
        if len(zipfs) >= LEAST_KNOWN * len(sample) and sum(zipfs) > best_score:
            best, best_score = language, sum(zipfs)
    return best
