"""Every character aligner behind one function."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from dialect_norm.alignment.characters.edit_costs import plain_costs, pmi_costs
from dialect_norm.alignment.characters.edit_distance import cheapest_edits, learned_costs
from dialect_norm.alignment.characters.links import Encoded, Links, Pairs, encode
from dialect_norm.alignment.characters.neighbours import add_adjacent_identicals, add_digraphs
from dialect_norm.alignment.characters.sampler import eflomal_links
from dialect_norm.alignment.characters.symmetrize import symmetrize
from dialect_norm.alignment.characters.transducer import bigram_links, unigram_links
from dialect_norm.alignment.characters.translation_models import TENSION, hmm_links, position_links
from dialect_norm.alignment.settings import AlignSettings, Method
from dialect_norm.alignment.words import carry_over
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import progress

LONGEST = 250  # dialect characters; a longer pair is aligned in parts, which keeps the time linear
MOST_CHARACTERS = 8000  # distinct ones; the models hold a table of every two

# From the alphabet, the pairs and their weights to the links of one direction.
OneWay = Callable[[str, Encoded, np.ndarray], Links]


def _by_costs(costs: Callable[[str, Encoded, np.ndarray], np.ndarray]) -> OneWay:
    def links(alphabet: str, encoded: Encoded, weights: np.ndarray) -> Links:
        edits = cheapest_edits(encoded, costs(alphabet, encoded, weights))
        return Links.from_partners(edits.partners, encoded.source_ends)

    return links


_METHODS: dict[str, OneWay] = {
    Method.LEVENSHTEIN: _by_costs(lambda alphabet, *_: plain_costs(alphabet, vowel_sensitive=False)),
    Method.LEVENSHTEIN_VOWELS: _by_costs(lambda alphabet, *_: plain_costs(alphabet, vowel_sensitive=True)),
    Method.PMI_PLUS: _by_costs(partial(pmi_costs, least_mixed=0.0)),
    Method.PMI: _by_costs(partial(pmi_costs, least_mixed=-np.inf)),
    Method.PMI_VOWELS: _by_costs(partial(pmi_costs, least_mixed=np.inf)),
    Method.LEARNED: _by_costs(learned_costs),
    Method.UNIGRAM: unigram_links,
    Method.BIGRAM: bigram_links,
    Method.IBM1: partial(position_links, tension=0.0),
    Method.DIAGONAL: partial(position_links, tension=TENSION),
    Method.HMM: hmm_links,
}


def align_pairs(
    pairs: Pairs, counts: Sequence[float] | np.ndarray | None = None, settings: AlignSettings | None = None
) -> Links:
    """Train an aligner on (dialect, standard) strings, each pair weighted by its count, and link them."""
    settings = settings or AlignSettings()
    weights = np.ones(len(pairs)) if counts is None else np.asarray(counts, np.float64)
    alphabet, whole = encode(pairs)
    if len(alphabet) > MOST_CHARACTERS:
        raise DialectNormError(
            f"the text has {len(alphabet):,} different characters, and an aligner takes {MOST_CHARACTERS:,}. "
            "Check its encoding, or align it in parts."
        )
    if not (len(whole.sources) and len(whole.targets)):
        return Links.from_lists([[] for _ in pairs])
    parts, origins = _cut_long_pairs(pairs, whole)
    if settings.method == Method.EFLOMAL:
        forward, reverse = eflomal_links(parts, weights[origins])
    else:
        directions = progress([parts, parts.flipped()], "Aligning characters", "directions")
        forward, reverse = (
            _METHODS[settings.method](alphabet, side, weights[origins]) for side in directions
        )
        reverse = reverse.flipped()
    links = symmetrize(forward, reverse, parts, settings.symmetrization)
    if parts is not whole:
        links = Links.from_places(*links.places(parts), whole)
    if settings.adjacent_identicals or settings.method == Method.PMI_PLUS:
        links = add_adjacent_identicals(links, whole)
    if settings.digraphs or settings.method == Method.PMI_PLUS:
        links = add_digraphs(links, whole, alphabet)
    return links


def _cut_long_pairs(pairs: Pairs, whole: Encoded) -> tuple[Encoded, np.ndarray]:
    """The same characters as shorter pairs, and the number of the pair that each is a part of."""
    before, source_cuts, target_cuts = [], [], []
    for pair in np.flatnonzero(np.diff(whole.source_ends) > LONGEST).tolist():
        dialect, standard = pairs[pair]
        cuts = [0]
        while len(dialect) - cuts[-1] > LONGEST:
            space = dialect.rfind(" ", cuts[-1] + LONGEST // 2, cuts[-1] + LONGEST)
            cuts.append(space if space > 0 else cuts[-1] + LONGEST)
        before += [pair + 1] * (len(cuts) - 1)
        source_cuts += [whole.source_ends[pair] + cut for cut in cuts[1:]]
        target_cuts += [whole.target_ends[pair] + cut for cut in carry_over(cuts[1:], dialect, standard)]
    origins = np.arange(len(pairs))
    if not before:
        return whole, origins
    parts = whole._replace(
        source_ends=np.insert(whole.source_ends, before, source_cuts),
        target_ends=np.insert(whole.target_ends, before, target_cuts),
    )
    return parts, np.insert(origins, before, np.array(before) - 1)
