"""Refusing to score a system on text that it has learned from."""

import heapq
from collections.abc import Sequence
from itertools import chain
from zlib import crc32

from dialect_norm.core.corpus import Corpus, Origin
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold

RUN = 6  # dialect tokens; a run of this length seldom comes twice by chance
FINGERPRINT_SIZE = 512
FEWEST_RUNS = 4


def fingerprint(corpus: Corpus) -> list[int]:
    """The smallest hashes of the corpus's runs of tokens: a fair sample that knows it under any file name."""
    return heapq.nsmallest(FINGERPRINT_SIZE, _hashes(corpus))


def check_held_out(
    corpus: Corpus, system: str, trained_on: Sequence[Origin], fingerprints: Sequence[Sequence[int]] = ()
) -> None:
    """Refuse a corpus that overlaps the system's training data, by its config and split or by its text."""
    scored = corpus.origin
    for trained in trained_on:
        if not scored.config or not trained.config or scored.corpus != trained.corpus:
            continue
        if scored.config != trained.config:
            raise DialectNormError(
                f"{scored.name}: {system} was trained on {trained.config}, and the configs of one corpus "
                f"share sentences. Score it on {trained.config}, or train a model on {scored.config}."
            )
        if scored.split == trained.split or "all" in (scored.split, trained.split):
            raise _already_seen(scored, system)
    hashes = _hashes(corpus) if fingerprints else set()
    for sample in filter(None, fingerprints):
        # A full sample speaks only for the hashes up to its largest.
        covered = sum(h <= sample[-1] for h in hashes) if len(sample) == FINGERPRINT_SIZE else len(hashes)
        shared = len(hashes.intersection(sample))
        if shared >= FEWEST_RUNS and 2 * shared >= min(covered, len(sample)):
            raise _already_seen(scored, system)


def _already_seen(scored: Origin, system: str) -> DialectNormError:
    return DialectNormError(
        f"{scored.name}: {system} was trained on this text, so its score would be too high. "
        "Score on text that was kept out of training."
    )


def _hashes(corpus: Corpus) -> set[int]:
    texts = [utterance.dialect for utterance in corpus]
    if corpus.token_count < 3 * len(texts):  # A list of word pairs has no runs but those across its lines.
        texts = [list(chain.from_iterable(texts))]
    hashes: set[int] = set()
    for tokens in texts:
        words = fold(" ".join(tokens)).encode("utf-8", "replace").split()
        hashes.update(crc32(b" ".join(words[i : i + RUN])) for i in range(len(words) - RUN + 1))
    return hashes
