"""Hold out each dictionary of the Apertium graph, and infer it in both directions from the rest.

python benchmarks/lexicon.py [PAIR]...      such as fra-cat; by default all 27

Exits with 1 if the default method falls below plain pivoting anywhere.
"""

import gc
import sys

import numpy as np

from dialect_norm.lexicon import Graph, Inducer, Search, score
from dialect_norm.lexicon.graph.apertium import DEVELOPMENT_PAIRS, TEST_PAIRS, apertium_files

NAMED = [*TEST_PAIRS, *DEVELOPMENT_PAIRS]


def main(asked):
    graph = Graph.read(apertium_files())
    gc.freeze()
    others = [tuple(graph.languages[n] for n in pair) for pair in np.argwhere(np.triu(graph.sizes))]
    pairs = asked or NAMED + [pair for pair in others if pair not in NAMED and pair[::-1] not in NAMED]
    print("| Pair | Gold | Precision | Recall | Coverage | F1 | Pivot | OTIC | Cycle | Path |")
    print("|---" * 10 + "|")
    margins = []
    for pair in pairs:
        inducer, _ = Inducer(graph).holding_out(*pair)
        for source, target in (pair, pair[::-1]):
            # The rest of the graph, and with it the ranker, is the same in both directions.
            gold = Inducer(graph).holding_out(source, target)[1]
            words = {word for word, _, _ in gold}
            methods = ["ranker", "pivot", *["otic", "cycle", "path"] * ((source, target) in NAMED)]
            scores = [score(inducer.induce(source, target, Search(m), words).entries, gold) for m in methods]
            ours = scores[0]
            figures = [ours.precision, ours.recall, ours.coverage, *(found.f1 for found in scores)]
            cells = " | ".join(f"{figure:.4f}" for figure in figures)
            print(f"| {source}→{target} | {len(gold):,} | {cells} |", flush=True)
            margins.append((ours.f1 - scores[1].f1, f"{source}→{target}"))
    mean, (least, where) = np.mean([margin for margin, _ in margins]), min(margins)
    print(
        f"F1 over plain pivoting in {len(margins)} directions: mean {mean:+.3f}, least {least:+.4f} ({where})"
    )
    return least < 0


if __name__ == "__main__":
    gc.set_threshold(200_000)
    sys.exit(int(main([tuple(pair.split("-")) for pair in sys.argv[1:]])))
