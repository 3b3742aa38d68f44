"""Capitals that a spreadsheet or a typist has added, which would keep `Dog` from meeting `dog`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from dialect_norm.core.progress import notice
from dialect_norm.lexicon.dictionary import Dictionary

_CAPITAL_NOUNS = ("deu", "gsw", "bar", "ltz", "nds")
_SAMPLE = 500


def with_shared_case(dictionaries: Sequence[Dictionary]) -> Sequence[Dictionary]:
    """A word with capitals takes the spelling of the other dictionaries, if they have it only with fewer.

    It stays if it is tagged as a name, if its own dictionary has both spellings, or if it may be a German noun.
    """
    sides = [[d, d.reversed()] for d in dictionaries]
    doubtful = {
        (n, k): words for n, both in enumerate(sides) for k in (0, 1) if (words := _doubtful(both[k]))
    }
    languages = {sides[n][k].source for n, k in doubtful}
    holders: dict[str, Counter[str]] = defaultdict(Counter)  # how many dictionaries have each spelling
    for side in (side for both in sides for side in both if side.source in languages):
        holders[side.source].update(set(side.source_words))
    # What several dictionaries write alike is no slip, unless they give every word a capital.
    capitalized = {place for place in doubtful if _is_capitalized(sides[place[0]][place[1]])}
    for n, k in capitalized:
        holders[sides[n][k].source].subtract(doubtful[n, k])
    result, changed = list(dictionaries), {}
    for (n, k), words in doubtful.items():
        side = result[n].reversed() if k else result[n]
        own, held = set(side.source_words), holders[side.source]
        spellings = {}
        for word in words:
            fewer = (word.lower(), word[0].lower() + word[1:], word.capitalize() if word.isupper() else word)
            found = next((other for other in fewer if other not in own and held[other] > 0), None)
            if found and held[word] <= ((n, k) not in capitalized):
                spellings[word] = changed[side.source, word] = found
        respelled = [spellings.get(word, word) for word in side.source_words]
        side = Dictionary(
            side.source, side.target, respelled, side.source_pos, side.target_words, side.target_pos
        )
        result[n] = side.reversed() if k else side
    if changed:
        (_, word), spelling = min(changed.items())
        notice(
            f'Words that differ only in capitals are read as one, such as "{word}" and "{spelling}" '
            f"({len(changed):,})."
        )
    return result


def _doubtful(side: Dictionary) -> set[str]:
    """The words whose capitals may not be their own."""
    is_capitalized = _is_capitalized(side)
    if not is_capitalized and "" not in side.source_pos:
        return set()
    if side.source.partition("_")[0] in _CAPITAL_NOUNS:
        is_habit = side.target.partition("_")[0] not in _CAPITAL_NOUNS and _is_capitalized(side.reversed())
        if not (is_capitalized and is_habit):
            return {word for word in side.source_words if word.isupper()} if is_capitalized else set()
    rows = zip(side.source_words, side.source_pos, strict=True)
    return {w for w, pos in rows if w[:1].isupper() and (not pos or (is_capitalized and pos != "properNoun"))}


def _is_capitalized(side: Dictionary) -> bool:
    step = 1 + len(side) // _SAMPLE
    rows = zip(side.source_words[::step], side.source_pos[::step], strict=True)
    words = [word for word, pos in rows if pos != "properNoun"]
    return sum(word[:1].isupper() for word in words) > 0.8 * len(words)
