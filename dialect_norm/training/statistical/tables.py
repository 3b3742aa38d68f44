"""Counting word pairs into a speller: its phrase table and its three language models."""

from itertools import accumulate, chain

import numpy as np

from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.alignment.characters.links import Links
from dialect_norm.alignment.phrases import END, START, PhraseTable, extract_phrases
from dialect_norm.models.csmt.decoder import UNSEEN, Options
from dialect_norm.models.csmt.ngrams import code_points, estimate, estimate_characters
from dialect_norm.models.csmt.speller import UNTUNED, Speller
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.training.preparation.examples import Pair
from dialect_norm.training.settings.csmt import CsmtSettings

VOCABULARY_WORDS = 50_000
VOCABULARY_ORDER = 5
GROWTH = 4  # by how many characters a standard phrase may exceed the longest dialect phrase


def vocabulary_model(lexicon: TrainingLexicon) -> np.ndarray:
    """A character model of the standard language's commonest words. With none, it scores all forms alike."""
    words = lexicon.vocabulary.commonest(VOCABULARY_WORDS)
    return estimate_characters([START + word + END for word in words], VOCABULARY_ORDER)


def count_speller(lexicon: TrainingLexicon, vocabulary: np.ndarray, settings: CsmtSettings) -> Speller:
    """An untuned speller. Each distinct pair counts once: it is there for rare words, which common ones mislead."""
    pairs = list(lexicon.all_pairs())
    pieces = CharacterAligner.fit(pairs).pieces(pairs)
    longest = settings.longest_phrase
    table = extract_phrases(
        pairs, np.ones(len(pairs)), _links(pieces), longest, longest_standard=longest + GROWTH, deletions=True
    )
    phrases, rows, groups = _commonest(table, settings.options)
    kept = [(table.dialect[row], table.standard[row]) for row in rows.tolist()]

    # An operation is a dialect character with what it turns into. A phrase pair has those of its first occurrence.
    source = "".join(START + word + END for word, _ in pairs)
    target = [piece for before, *rest in pieces for piece in (START + before, *rest, END)]
    ids: dict[Pair, int] = {}
    operations = np.array(
        [ids.setdefault(op, UNSEEN + 1 + len(ids)) for op in zip(source, target, strict=True)]
    )
    places = _first_places(kept, source, target, longest)[:, None] + np.arange(longest)
    inside = np.arange(longest) < np.array([len(dialect) for dialect, _ in kept])[:, None]
    spelled = operations.take(places, mode="clip") * inside
    copies = np.array([False, *(character == piece for character, piece in ids)])[spelled].sum(1)

    lengths = np.array([len(standard) for _, standard in kept])
    options = Options(
        groups.astype(np.int32),
        np.column_stack([*_phrase_features(table, rows), lengths, copies]).astype(np.float32, order="C"),
        spelled.astype(np.int32),
        code_points("".join(standard for _, standard in kept)).copy(),
        np.cumsum(np.append(0, lengths), dtype=np.int32),
    )
    models = (
        estimate(operations, [len(word) + 2 for word, _ in pairs], settings.operation_order),
        estimate_characters([START + form + END for form in lexicon.forms], settings.character_order),
        vocabulary,
    )
    return Speller(lexicon, phrases, options, models, np.array([*UNTUNED.values()]), settings.beam)


def _links(pieces: list[list[str]]) -> Links:
    """Each dialect character linked to all of its piece, and START, at -1, to what is put before the word."""
    sources = [[place for place, piece in enumerate(row, -1) for _ in piece] for row in pieces]
    ends = np.cumsum([0, *map(len, sources)])
    targets = np.arange(ends[-1]) - np.repeat(ends[:-1], np.diff(ends))
    return Links(np.fromiter(chain.from_iterable(sources), np.int64), targets, ends)


def _commonest(table: PhraseTable, most: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The dialect phrases, the table's rows with their commonest standard phrases, and where each group starts."""
    phrases: dict[str, int] = {}
    group = np.array([phrases.setdefault(phrase, len(phrases)) for phrase in table.dialect])
    order = np.lexsort((-table.lexical_forward, -table.counts, group))
    rows = order[np.arange(len(order)) - np.searchsorted(group[order], group[order]) < most]
    return list(phrases), rows, np.searchsorted(group[rows], np.arange(len(phrases) + 1))


def _phrase_features(table: PhraseTable, rows: np.ndarray) -> list[np.ndarray]:
    """The first six of `UNTUNED`."""
    counts = table.counts[rows]
    # One more occurrence of either side, with another partner, keeps a phrase seen once from being certain.
    forward, backward = (counts / (counts / side[rows] + 1) for side in (table.forward, table.backward))
    probabilities = [forward, backward, table.lexical_forward[rows], table.lexical_backward[rows]]
    return [*np.log(probabilities), np.ones(len(rows)), 1 / counts]


def _first_places(phrases: list[Pair], source: str, target: list[str], longest: int) -> np.ndarray:
    """Where each phrase pair first stands in a text whose characters turn into these pieces."""
    text, ends = "".join(target), [0, *accumulate(map(len, target))]
    places: dict[Pair, int] = {}
    for length in range(1, longest + 1):
        places |= {
            (source[at : at + length], text[ends[at] : ends[at + length]]): at
            for at in range(len(source) - length, -1, -1)
        }
    return np.array([places[phrase] for phrase in phrases])
