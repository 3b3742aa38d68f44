"""Translations that no dictionary has: words of wordfreq's lists that a regular change of ending leads to."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, islice

import langcodes
import numpy as np
import wordfreq
from rapidfuzz.distance import Prefix

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.spelling import spelling_keys
from dialect_norm.lexicon.graph.walk import sample_paths
from dialect_norm.lexicon.languages import as_code
from dialect_norm.lexicon.pos import CONTENT

LISTED = 200_000  # of a language's commonest words
EXAMPLES = 2500  # word pairs from which two languages' endings are learned
ENDING, STEM = 5, 3  # the most letters that change, and the fewest that stay
FEATURES = (
    *("own_chance", "best_chance", "chances", "supporters", "lead", "dissenters"),
    *("frequency", "letters", "pos", "has_pos", "has_other_pos", "best_confidence"),
)

# A spelling key drops accents, so the last letter, which tells isolé from isole, is kept beside it.
Change = tuple[str, bool]  # the new ending with that letter, and whether the word takes a capital
Endings = dict[tuple[int, str], list[tuple[Change, float]]]  # by part of speech and old ending
Votes = dict[int, dict[tuple[str, float], dict[int, float]]]  # [source][word, frequency][model], a chance


@cache
def list_tag(language: str) -> str | None:
    """The language's code in wordfreq, if that has a list of it."""
    tag = langcodes.standardize_tag(language) if as_code(language) == language and "_" not in language else ""
    return tag if tag in wordfreq.available_languages() else None


@cache
def word_list(language: str) -> dict[str, tuple[str, float]]:
    """The commonest word, and its frequency, for each spelling key with a last letter."""
    frequencies = wordfreq.get_frequency_dict(tag) if (tag := list_tag(language)) else {}
    listed = list(islice(compress(frequencies.items(), map(str.isalpha, frequencies)), LISTED))[::-1]
    keys = spelling_keys([word for word, _ in listed])
    return {key + entry[0][-1]: entry for key, entry in zip(keys, listed, strict=True)}


@dataclass
class Cognates:
    """A row for each proposal."""

    sources: np.ndarray
    words: list[str]
    models: list[int]  # the source word, or the translation of it, whose change of ending is likeliest
    features: np.ndarray  # [rows, FEATURES]


@dataclass
class CognateFinder:
    """It learns how endings correspond from the pairs that a pivot joins beyond doubt."""

    graph: Graph
    _endings: dict[tuple[int, int], Endings] = field(default_factory=dict)

    def find(self, graph: Graph, sources: np.ndarray, best: np.ndarray, target: int) -> Cognates:
        """`graph` may hide some of ours. `best` is the confidence of each word's best candidate in it."""
        vocabulary = graph.vocabulary
        wanted = vocabulary.content_pos[vocabulary.pos[sources]] != len(CONTENT)  # Names are in no list.
        wanted &= wanted.any() and bool(word_list(graph.languages[target]))
        sources, best = sources[wanted], best[wanted]
        proposed, words, closest, features = [], [], [], []
        for owner, rivals in self._votes(graph, sources, target).items():
            node, pos = sources[owner], vocabulary.pos[sources[owner]]
            totals = sorted(
                ((sum(chances.values()), found) for found, chances in rivals.items()), reverse=True
            )
            total, (word, frequency) = totals[0]
            chances, lead = rivals[word, frequency], total - (totals[1][0] if totals[1:] else 0)
            same = vocabulary.by_spelling(target).get(word.lower(), ())
            tags = [vocabulary.pos[other] for other in same if graph.degrees[other]]
            support = chances.get(node, 0), max(chances.values()), total, len(chances), lead
            form = frequency, len(word), vocabulary.content_pos[pos], pos in tags, bool(tags)
            features.append((*support, graph.degrees[node] + 1 - len(chances), *form, best[owner]))
            proposed.append(node)
            words.append(word)
            closest.append(max(chances, key=chances.__getitem__))
        table = np.array(features, np.float32).reshape(-1, len(FEATURES))
        return Cognates(np.array(proposed, np.int64), words, closest, table)

    def _votes(self, graph: Graph, sources: np.ndarray, target: int) -> Votes:
        """Each source word, and each of its translations, votes for the listed words that it may turn into."""
        vocabulary, (owners, models) = graph.vocabulary, graph.with_neighbours(sources)
        listed = word_list(graph.languages[target]) if len(sources) else {}
        keys, pos = spelling_keys(vocabulary.words[models].tolist()), vocabulary.pos[sources].tolist()
        votes: Votes = defaultdict(lambda: defaultdict(dict))
        for owner, model, language, key in zip(
            owners.tolist(), models.tolist(), vocabulary.language[models].tolist(), keys, strict=True
        ):
            endings = self.endings(language, target)
            for cut in range(max(STEM, len(key) - ENDING), len(key)):
                for (ending, capital), chance in endings.get((pos[owner], key[cut:]), ()):
                    if found := listed.get(key[:cut] + ending):
                        chances = votes[owner][found[0].capitalize() if capital else found[0], found[1]]
                        chances[model] = max(chance, chances.get(model, 0.0))
        return votes

    def endings(self, source: int, target: int) -> Endings:
        if (source, target) not in self._endings:
            self._endings[source, target] = _learn_endings(self.graph, source, target)
        return self._endings[source, target]


def _learn_endings(graph: Graph, source: int, target: int) -> Endings:
    vocabulary, paths = graph.vocabulary, sample_paths(graph, source, target, 4 * EXAMPLES, 2)
    sure = np.flatnonzero(paths["short_forward"] * paths["short_backward"] >= 1)
    sure = sure[:: 1 + len(sure) // EXAMPLES]
    left, right = (vocabulary.words[side[sure]].tolist() for side in (paths.sources, paths.targets))
    totals: Counter[tuple[int, str]] = Counter()
    changes: Counter[tuple[tuple[int, str], Change]] = Counter()
    tags = vocabulary.pos[paths.sources[sure]].tolist()
    for pos, key, other, word in zip(tags, spelling_keys(left), spelling_keys(right), right, strict=True):
        shared = Prefix.similarity(key, other)
        for cut in range(max(STEM, len(key) - ENDING), len(key)):
            totals[pos, key[cut:]] += 1
            if cut <= shared:
                changes[(pos, key[cut:]), (other[cut:] + word[-1], word.istitle())] += 1
    endings: Endings = defaultdict(list)
    for (old, change), count in changes.items():
        if count > 1 and (chance := count / (totals[old] + 1)) >= 0.03:
            endings[old].append((change, chance))
    return dict(endings)
