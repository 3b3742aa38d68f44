"""Words as bags of features, so that the context network reads an unseen word through its parts.

Each function gives a column for each kind of feature, named by a letter. A column gives its strings or their hashes.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Prefix
from rapidfuzz.process import cpdist

from dialect_norm.models.ranking.spans import Joined, Spans

FeatureColumns = dict[str, Spans | Joined]
WHOLE = "wWp"  # the kinds that stand for a whole word, form or pair


def word_features(words: Sequence[str]) -> FeatureColumns:
    """A dialect word, its endings and its beginnings."""
    spans = Spans.of(words)
    return {"w": spans, **_parts(spans, e=-1, f=-2, g=-3, h=-5, b=2, c=4)}


def form_features(forms: Sequence[str]) -> FeatureColumns:
    """The same for a standard form."""
    spans = Spans.of(forms)
    return {"W": spans, **_parts(spans, E=-1, F=-2, G=-3, H=-5, B=2, C=5)}


def change_features(words: Sequence[str], forms: Sequence[str]) -> FeatureColumns:
    """What happens between the two, above all at the word's end."""
    shared = cpdist(words, forms, scorer=Prefix.similarity, dtype=np.int64)
    before, after = (
        {"p": spans, "q": spans.last(spans.lengths - shared)}
        | _parts(spans, r=-1 - more, s=-2 - more, t=-3 - more, u=2)
        for spans, more in ((Spans.of(words), 0), (Spans.of(forms), 1))
    )
    return {kind: Joined(before[kind], "\t", after[kind]) for kind in before}


def junction_features(utterances: Iterable[Sequence[str]]) -> FeatureColumns:
    """How each running word meets the next. Speech runs them together: Finnish "miehen kanssa" is "miehek kanssa"."""
    spoken: list[str] = []
    ends = []
    for utterance in utterances:
        spoken += utterance
        ends.append(len(spoken))
    words, following = Spans.of(spoken), np.arange(1, len(spoken) + 1)
    last = words.last(1)
    first = words[following % max(len(spoken), 1)].first(~np.isin(following, ends))
    tabs = Spans.of(["", "\t"])[(last.hashes == first.hashes).astype(np.int64)]
    return {"j": Joined(last, first), "k": Joined(words.last(2), tabs)}


def _parts(spans: Spans, **lengths: int) -> dict[str, Spans]:
    """The first so many letters, or the last for a negative length."""
    return {kind: spans.last(-n) if n < 0 else spans.first(n) for kind, n in lengths.items()}
