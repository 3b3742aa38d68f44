"""The plots of Arcan et al. (TIAD 2019) against Wiktionary, and what only the neural model finds.

python benchmarks/lexicon_wiktionary.py runs/lexicon [curated] [gaps] [unlinked]

Writes docs/images/lexicon-*.png. The folder comes from dataset_scripts/build_lexicon_data.py, and its models
from training/lexicon/train.py.
"""

import gc
import sys
import zlib
from collections import defaultdict
from pathlib import Path

from dialect_norm.lexicon import Entry, Graph, Inducer, Search, read_dictionaries, read_lemmas, score
from dialect_norm.lexicon.evaluation.plots import write_plot
from dialect_norm.lexicon.evaluation.report import MethodScores, gold_between, result_lines
from dialect_norm.lexicon.graph.apertium import CURATED, UNLINKED
from dialect_norm.lexicon.inference.fusion import with_neural
from dialect_norm.lexicon.neural.model import MultiWayModel
from dialect_norm.lexicon.pos import CONTENT

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SAMPLE = 8  # Of the unlinked pairs, one source word in so many is scored, as decoding is slow on a CPU.


def decode(model, inducer, source, target, gold):
    """Both lists are Apertium's. Skipping the words that the gold cannot judge only saves time."""
    judged = {word for word, _, _ in gold}
    words = {(word, pos) for word, pos in inducer.listed(source) if word in judged and pos in CONTENT}
    lemmas = {(word, pos) for word, pos in inducer.listed(target) if pos in CONTENT}
    return model.translate(words, source, target, lemmas)


def one_best(entries):
    best = defaultdict(float)
    for entry in entries:
        best[entry.source] = max(best[entry.source], entry.confidence)
    return [entry for entry in entries if entry.confidence == best[entry.source]]


def curated(data, inducer, wiktionary):
    model, panels = MultiWayModel.from_pretrained(data / "models" / "curated"), {}
    given = read_dictionaries([data / "curated"])
    for source, target in (CURATED, CURATED[::-1]):
        gold = gold_between(wiktionary, source, target)
        words = {word for word, _, _ in gold}
        apertium = [
            Entry(*triple, 2.0) for triple in gold_between(given, source, target)
        ]  # before all others
        neural = decode(model, inducer, source, target, gold)
        results = {
            "Apertium + neural 1-best": MethodScores.of(
                apertium + one_best(neural.entries), gold, neural.threshold
            ),
            "Apertium + neural 10-best": MethodScores.of(apertium + neural.entries, gold, neural.threshold),
            "Apertium": MethodScores.of(apertium, gold, 0),
        }
        panels[f"{source} → {target}"] = {name: result.curve for name, result in results.items()}
        ranked = inducer.induce(source, target, Search(threshold=0), words)
        results["default"] = MethodScores.of(ranked.entries, gold, ranked.threshold)
        results["default + neural"] = MethodScores.of(
            with_neural(ranked, neural).entries, gold, ranked.threshold
        )
        print(f"\n{source}→{target}", *result_lines(results), sep="\n")
        # The paths of up to four steps hold every candidate of the pivot, OTIC, cycle and path methods.
        reached = {e[:3] for e in inducer.induce(source, target, Search("path", 0), words).entries}
        by_default = {entry[:3] for entry in ranked.entries if entry.confidence >= ranked.threshold}
        for name, known in (("no path reaches", reached), ("nor the default proposes", reached | by_default)):
            new = score([entry for entry in neural.entries if entry[:3] not in known], gold, neural.threshold)
            print(
                f"neural entries that {name}: {new.correct} correct of {new.predicted}, {new.precision:.3f}"
            )
    write_plot(panels, IMAGES / "lexicon-spa-fra.png", overwrite=True)


def gaps(data, inducer, wiktionary):
    """The model as a user would apply it: its best answer for each word that no path leads from."""
    model, gold = (
        MultiWayModel.from_pretrained(data / "models" / "curated"),
        gold_between(wiktionary, *CURATED),
    )
    reached = inducer.induce(*CURATED, Search("path", 0), {word for word, _, _ in gold}).entries
    answered = {(entry.source, entry.pos) for entry in reached}
    gold = {triple for triple in gold if (triple[0], triple[2]) not in answered}
    neural = decode(model, inducer, *CURATED, gold)
    results = {"1-best": MethodScores.of(one_best(neural.entries), gold, neural.threshold)}
    results["10-best"] = MethodScores.of(neural.entries, gold, neural.threshold)
    print("\nwords that no path leads from", *result_lines(results), sep="\n")
    most = max(
        (point for point in results["1-best"].curve if point.precision >= 0.5), key=lambda p: p.correct
    )
    print(
        f"with hindsight: {most.correct} correct at precision {most.precision:.3f}, threshold {most.threshold}"
    )


def unlinked(data, inducer, wiktionary):
    models = {name: MultiWayModel.from_pretrained(data / "models" / name) for name in ("cycle", "path")}
    panels = {}
    for source, target in (turned for pair in UNLINKED for turned in (pair, pair[::-1])):
        gold = {
            t for t in gold_between(wiktionary, source, target) if zlib.crc32(t[0].encode()) % SAMPLE == 0
        }
        words = {word for word, _, _ in gold}
        found = {name: inducer.induce(source, target, Search(name, 0), words) for name in ("cycle", "path")}
        found |= {f"neural on {name}": decode(m, inducer, source, target, gold) for name, m in models.items()}
        found["default"] = inducer.induce(source, target, Search(threshold=0), words)
        results = {
            name: MethodScores.of(lexicon.entries, gold, lexicon.threshold) for name, lexicon in found.items()
        }
        print(f"\n{source}→{target}", *result_lines(results), sep="\n", flush=True)
        panels[f"{source} → {target}"] = {name: result.curve for name, result in results.items()}
    write_plot(panels, IMAGES / "lexicon-eng-fra-por.png", overwrite=True)


if __name__ == "__main__":
    gc.set_threshold(200_000)
    folder = Path(sys.argv[1])
    loaded = Inducer(Graph.read([folder / "graph"]), lemmas=read_lemmas([folder / "lemmas"]))
    for part in sys.argv[2:] or ("curated", "gaps", "unlinked"):
        {"curated": curated, "gaps": gaps, "unlinked": unlinked}[part](
            folder, loaded, read_dictionaries([folder / "wiktionary"])
        )
