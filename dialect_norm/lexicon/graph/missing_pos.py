"""Parts of speech for the entries that have none, so that a plain word list links up with the other dictionaries."""

from collections import defaultdict
from collections.abc import Sequence

from dialect_norm.lexicon.dictionary import Dictionary


def with_pos(dictionaries: Sequence[Dictionary]) -> Sequence[Dictionary]:
    """An untagged entry takes the tags that its two words share elsewhere, or else those that either has."""
    if not any("" in d.source_pos for d in dictionaries) or not any(any(d.source_pos) for d in dictionaries):
        return dictionaries
    tags: dict[tuple[str, str], set[str]] = defaultdict(set)
    rows = [[row for row in d.rows() if row[1]] for d in dictionaries]
    waiting = [[row for row in d.rows() if not row[1]] for d in dictionaries]
    fresh = [list(tagged) for tagged in rows]
    # Each round carries the tags one dictionary further along a chain of untagged ones.
    while any(fresh):
        for d, tagged in zip(dictionaries, fresh, strict=True):
            for word, pos, translation, other in tagged:
                tags[d.source, word].add(pos)
                tags[d.target, translation].add(other)
        for number, d in enumerate(dictionaries):
            fresh[number], untagged = [], []
            for row in waiting[number]:
                left, right = tags.get((d.source, row[0]), set()), tags.get((d.target, row[2]), set())
                fresh[number] += [(row[0], pos, row[2], pos) for pos in left & right or left | right]
                if not left and not right:
                    untagged.append(row)
            rows[number] += fresh[number]
            waiting[number] = untagged
    return [
        Dictionary.of(d.source, d.target, tagged + untagged)
        for d, tagged, untagged in zip(dictionaries, rows, waiting, strict=True)
    ]
