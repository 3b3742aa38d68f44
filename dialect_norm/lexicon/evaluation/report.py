"""Comparing methods on one pair of languages."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.tables import table_lines
from dialect_norm.lexicon.dictionary import Dictionary, Entry, Triple, triples_between
from dialect_norm.lexicon.evaluation.scoring import Score, curve, score
from dialect_norm.lexicon.inference.induction import Inducer, Search
from dialect_norm.lexicon.languages import language_of


@dataclass
class MethodScores:
    """At the threshold that was chosen without the gold, and at all thresholds."""

    score: Score
    curve: list[Score]

    @classmethod
    def of(cls, entries: Iterable[Entry], gold: Collection[Triple], threshold: float) -> "MethodScores":
        """A gold without parts of speech judges the words alone."""
        tagged = any(pos for _, _, pos in gold)
        judged = list(entries) if tagged else [entry._replace(pos="") for entry in entries]
        if not any(entry.pos for entry in judged):
            gold = {(word, translation, "") for word, translation, _ in gold}
        return cls(score(judged, gold, threshold), curve(judged, gold))


def gold_between(dictionaries: Sequence[Dictionary], source: str, target: str) -> set[Triple]:
    gold = triples_between(dictionaries, language_of(source), language_of(target))
    if not gold:
        pairs = ", ".join(dict.fromkeys(f"{d.source}-{d.target}" for d in dictionaries))
        raise DialectNormError(f"the gold has no entries between {source} and {target}. It has: {pairs}.")
    return gold


def compare(
    inducer: Inducer, source: str, target: str, searches: Sequence[Search], gold: Collection[Triple]
) -> dict[str, MethodScores]:
    """Each search's result, under its method's name. Only the gold's source words are worked on."""
    words, results = {word for word, _, _ in gold}, {}
    for search in searches:
        worker = inducer if search.method in ("ranker", "neural") else Inducer(inducer.graph)
        lexicon = worker.induce(source, target, replace(search, threshold=0.0), words)
        threshold = lexicon.threshold if search.threshold is None else search.threshold
        results[search.method] = MethodScores.of(lexicon.entries, gold, threshold)
    return results


def result_lines(results: dict[str, MethodScores]) -> list[str]:
    rows = [["method", "threshold", "precision", "recall", "F1", "coverage", "correct"]]
    for name, result in results.items():
        s = result.score
        shares = (f"{share:.3f}" for share in (s.precision, s.recall, s.f1, s.coverage))
        rows.append([name, f"{s.threshold:.2f}", *shares, f"{s.correct:,}"])
    lines = table_lines(rows, right=range(1, 7))
    return [*lines, f"The gold has {s.gold:,} entries for {s.gold_words:,} source words."]
