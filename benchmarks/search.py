"""A search's cost beside that of reading its corpus: `python benchmarks/search.py DATASET [CONFIG]`."""

import sys
import time
from collections.abc import Callable, Sized

from dialect_norm.formats import read_corpus
from dialect_norm.search import Pattern, search

PATTERNS = (
    ("sjøen", False),
    ("ikke", False),
    ("jeg har ikke", False),
    ("*ene", False),
    (r"\w+(het|else)", True),
)


def timed(work: Callable[..., Sized], *arguments: object, **options: object) -> tuple[int, float]:
    started = time.process_time()
    return len(work(*arguments, **options)), time.process_time() - started


def main(dataset: str, config: str = "ndc1a") -> None:
    words = read_corpus(dataset, config=config, split="all").token_count
    _, reading = timed(read_corpus, dataset, config=config, split="all")
    print(f"Reading {words:,} words: {reading:.1f} CPU s\n")
    print("| Pattern | Hits | CPU s | Times the reading |\n|---|---|---|---|")
    for text, is_regex in PATTERNS:
        hits, seconds = timed(search, Pattern(text, is_regex), dataset, config=config)
        print(f"| `{text}` | {hits:,} | {seconds:.1f} | {seconds / reading:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
