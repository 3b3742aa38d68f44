"""Another system's output, read from a file and checked against the corpus."""

from itertools import zip_longest
from pathlib import Path

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.formats.documents.norm import read_norm
from dialect_norm.formats.parsing.decoding import read_text, split_lines
from dialect_norm.metrics.predictions import Predictions
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import split_words


def read_predictions(path: str | Path, corpus: Corpus, encoding: str | None = None) -> Predictions:
    """A `.norm` file with the corpus's tokens in its first column, or one sentence a line."""
    path = Path(path)
    lines = split_lines(read_text(path, encoding)[0])
    filled = [line for line in lines if line.strip()]
    has_columns = 2 * sum("\t" in line.strip() for line in filled) > len(filled)
    # Some tools write plain sentences to a file called .norm, so the content decides.
    if has_columns:
        return Predictions(path.name, _forms(path, lines, corpus, encoding))
    while len(lines) > len(corpus) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(corpus):
        raise DialectNormError(
            f"{path}, line {min(len(lines), len(corpus)) + 1}: the file has {len(lines):,} lines, and "
            f"{corpus.origin.name} has {len(corpus):,} utterances. Give one sentence a line, or a .norm file "
            "with a tab between each dialect token and its form."
        )
    if not corpus.verbatim:  # The reference has lost its punctuation and marks, so the predictions do too.
        markup = Markup.of(lines)
        lines = [join_forms(split_words(line, markup=markup)) for line in lines]
    return Predictions(path.name, lines)


def _forms(path: Path, lines: list[str], corpus: Corpus, encoding: str | None) -> list[list[str]]:
    """The second column, cut into the corpus's utterances, wherever the file has its blank lines."""
    pairs = [pair for utterance in read_norm(path, encoding) for pair in utterance.pairs()]
    numbers = [number for number, line in enumerate(lines, 1) if line.partition("\t")[0].strip()]
    wanted = ((number, word) for number, utterance in enumerate(corpus, 1) for word in utterance.dialect)
    for line, pair, place in zip_longest(numbers, pairs, wanted):
        if pair and place and (pair[0] == place[1] or tidy(pair[0]) == tidy(place[1])):
            continue
        found = f'has the token "{pair[0]}"' if pair else "the file ends"
        expected = f'"{place[1]}" (utterance {place[0]})' if place else "ended"
        raise DialectNormError(
            f"{path}, line {line or len(lines) + 1}: {found} where {corpus.origin.name} has {expected}. "
            f"The first column has {len(pairs):,} tokens, and must repeat all {corpus.token_count:,}."
        )
    forms = (form for _, form in pairs)
    return [[next(forms) for _ in utterance.dialect] for utterance in corpus]
