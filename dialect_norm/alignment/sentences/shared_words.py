"""Putting a dialect text into standard words, roughly, so that its sentences can be compared."""

from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.core.pair_counts import count_pairs
from dialect_norm.text.compounds import known_parts
from dialect_norm.text.words import LONGEST_WORD


def translate(sentences: list[str], pairs: list[tuple[str, str]], respell: bool) -> list[str]:
    """The sentences in the words that the pairs teach. Numbers stay, and a compound goes part by part.

    With `respell`, for texts in two scripts, any other word goes letter by letter.
    """
    words = ((dialect.split(), standard.split()) for dialect, standard in pairs)
    counts = count_pairs(link for a, b in words if len(a) == len(b) for link in zip(a, b, strict=True))
    known = {}
    for word, forms in counts.items():
        form, count = next(iter(forms.items()))
        # A link that is seen once may come from the very pair that it would then confirm.
        if count > 1 and 3 * count > sum(forms.values()) and not any(map(str.isdigit, word)):
            known[word] = form
    letters = _letters(known) if respell else {}
    found = dict(known)
    for word in {word for sentence in sentences for word in sentence.split()} - known.keys():
        parts = known_parts(word, known)
        found[word] = known[parts[0]] + parts[1] + known[parts[2]] if parts else word.translate(letters)
    return [" ".join(map(found.__getitem__, sentence.split())) for sentence in sentences]


def _letters(known: dict[str, str]) -> dict[int, str]:
    """What each dialect letter most often turns into."""
    pairs = [pair for pair in known.items() if max(map(len, pair)) <= LONGEST_WORD]
    aligned = zip(pairs, CharacterAligner.fit(pairs).pieces(pairs), strict=True)
    counts = count_pairs(link for (word, _), pieces in aligned for link in zip(word, pieces[1:], strict=True))
    return {ord(letter): next(iter(pieces)) for letter, pieces in counts.items()}
