"""Build the data of the experiment of Arcan, Torregrosa, Ahmadi and McCrae (TIAD 2019).

docs/lexicon-results.md says what SOURCES must hold.

python dataset_scripts/build_lexicon_data.py SOURCES runs/lexicon [--overwrite]
"""

import shutil
import sys
from pathlib import Path

import typer

from dialect_norm.core.downloads import fetch, read_pins
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_folder
from dialect_norm.formats.tables.files import write_table
from dialect_norm.lexicon.dictionary import Triple, triples_between
from dialect_norm.lexicon.graph.apertium import CURATED, PINS, REPOSITORY, UNLINKED, download_graph
from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.inference.induction import Inducer, Search
from dialect_norm.lexicon.pos import CONTENT
from dialect_norm.lexicon.readers.files import read_dictionaries, read_lemmas

MARKER = "lemmas"
MONODIX = "apertium/monodix"
WIKTIONARY = (
    "freedict/wikdict/fra-spa.tei",
    "freedict/wikdict/fra-por.tei",
    "freedict/wikdict/por-fra.tei",
    "open-dsl-dict/wiktionary-dict/en-fr-enwiktionary.dsl",
    "open-dsl-dict/wiktionary-dict/en-pt-enwiktionary.txt",
)


def build_data(sources: Path, folder: Path, overwrite: bool = False) -> None:
    """Write graph/, sentences/, lemmas/, wiktionary/, and the entries that each later stage trains on."""
    with atomic_folder(folder, overwrite, MARKER) as scratch:
        graph = Graph.read(download_graph(scratch / "graph"))
        (scratch / "sentences").mkdir()
        for path in fetch([pin for pin in read_pins(PINS) if pin.repository != REPOSITORY]).paths.values():
            shutil.copyfile(path, scratch / "sentences" / f"{path.parent.name}{path.suffix}")
        for language, lemmas in read_lemmas([sources / MONODIX]).items():
            rows = sorted(lemma for lemma in lemmas if lemma[1] in CONTENT)
            write_table(scratch / MARKER / f"{language}.tsv", ("word", "pos"), rows)
        wiktionary = read_dictionaries(sources / name for name in WIKTIONARY)
        for pair in (CURATED, *UNLINKED):
            gold = triples_between(wiktionary, *pair)
            # Wiktionary sets the apostrophe that Apertium types.
            typed = {(a.replace("’", "'"), b.replace("’", "'"), pos) for a, b, pos in gold}
            _write(scratch / "wiktionary", pair, typed)
        given = graph.entries(graph.nodes(graph.language(CURATED[0])), graph.language(CURATED[1]))
        _write(scratch / "curated", CURATED, set(graph.triples(*given)))
        for method in ("cycle", "path"):
            for pair in UNLINKED:
                entries = Inducer(graph).induce(*pair, Search(method)).entries
                _write(scratch / method, pair, {entry[:3] for entry in entries})


def _write(folder: Path, pair: tuple[str, str], triples: set[Triple]) -> None:
    rows = sorted(triple for triple in triples if triple[2] in CONTENT)
    write_table(folder / f"{'-'.join(pair)}.tsv", ("source", "target", "pos"), rows)


def main(sources: Path, folder: Path, overwrite: bool = False) -> None:
    try:
        build_data(sources, folder, overwrite)
    except DialectNormError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
