"""How often each dialect word has each standard form."""

from collections import Counter
from collections.abc import Iterable, Mapping

PairCounts = dict[str, dict[str, int]]


def count_pairs(
    pairs: Iterable[tuple[str, str]], before: Mapping[str, dict[str, int]] | None = None
) -> PairCounts:
    """For each dialect word its forms with their counts: commonest first, and in a tie the first one seen."""
    merged = {word: dict(forms) for word, forms in (before or {}).items()}
    for (word, form), count in Counter(pairs).items():
        forms = merged.setdefault(word, {})
        forms[form] = forms.get(form, 0) + count
    return {word: dict(sorted(forms.items(), key=lambda item: -item[1])) for word, forms in merged.items()}
