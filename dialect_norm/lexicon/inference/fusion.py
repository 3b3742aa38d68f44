"""Adding a neural model's candidates to the ranker's."""

from collections import defaultdict

import numpy as np

from dialect_norm.lexicon.dictionary import Lexicon


def with_neural(ranked: Lexicon, neural: Lexicon) -> Lexicon:
    """Add the model's confidences, at full weight only where the graph has no other answer.

    The ranker cannot learn its weight: the dictionaries that the model knows are those that it has seen.
    """
    entries = {entry[:3]: entry for entry in ranked.entries}
    by_word = defaultdict(list)
    for entry in ranked.entries:
        by_word[entry.source, entry.pos].append(entry)
    # This puts the model's threshold at the ranker's.
    votes = np.interp(
        [e.confidence for e in neural.entries], [0, neural.threshold, 1], [0, ranked.threshold, 1]
    )
    for entry, vote in zip(neural.entries, votes.tolist(), strict=True):
        rivals = (
            rival.confidence for rival in by_word[entry.source, entry.pos] if rival.target != entry.target
        )
        known = entries.get(entry[:3], entry._replace(confidence=0.0, evidence=()))
        confidence = known.confidence + (1 - known.confidence) * vote * (1 - max(rivals, default=0.0))
        entries[entry[:3]] = known._replace(
            confidence=round(confidence, 4), evidence=known.evidence + entry.evidence
        )
    return Lexicon(ranked.source, ranked.target, list(entries.values()), ranked.method, ranked.threshold)
