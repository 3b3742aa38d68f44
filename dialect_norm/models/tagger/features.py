"""Words as bags of features, so that the context network reads an unseen word through its parts.

Each function gives a column for each kind of feature, named by a letter. Columns are several times as fast as rows.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import itemgetter

from rapidfuzz.distance import Prefix

FeatureColumns = dict[str, Iterable[str]]
WHOLE = "wWp"  # the kinds that stand for a whole word, form or pair


def word_features(words: Sequence[str]) -> FeatureColumns:
    """A dialect word, its endings and its beginnings."""
    return {"w": words} | _parts(words, e=-1, f=-2, g=-3, h=-5, b=2, c=4)


def form_features(forms: Sequence[str]) -> FeatureColumns:
    """The same for a standard form."""
    return {"W": forms} | _parts(forms, E=-1, F=-2, G=-3, H=-5, B=2, C=5)


def change_features(words: Sequence[str], forms: Sequence[str]) -> FeatureColumns:
    """What happens between the two, above all at the word's end."""
    rests = list(map(slice, map(Prefix.similarity, words, forms), repeat(None)))
    before, after = (
        {"p": texts, "q": map(str.__getitem__, texts, rests)}
        | _parts(texts, r=-1 - more, s=-2 - more, t=-3 - more, u=2)
        for texts, more in ((words, 0), (forms, 1))
    )
    return {kind: map("\t".join, zip(before[kind], after[kind], strict=True)) for kind in before}


def junction_features(utterances: Iterable[Sequence[str]]) -> FeatureColumns:
    """How each running word meets the next. Speech runs them together: Finnish "miehen kanssa" is "miehek kanssa"."""
    words: list[str] = []
    following: list[str] = []
    for utterance in utterances:
        words += utterance
        following += [*utterance[1:], ""]
    parts = _parts(words, last=-1, end=-2) | _parts(following, first=1)
    last, first = list(parts["last"]), list(parts["first"])
    return {
        "j": map(str.__add__, last, first),
        "k": (end + "\t" * (a == b) for end, a, b in zip(parts["end"], last, first, strict=True)),
    }


def _parts(texts: Sequence[str], **lengths: int) -> FeatureColumns:
    """The first so many letters, or the last for a negative length."""
    return {
        kind: map(itemgetter(slice(n, None) if n < 0 else slice(n)), texts) for kind, n in lengths.items()
    }
