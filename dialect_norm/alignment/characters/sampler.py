"""eflomal (Östling and Tiedemann 2016), an optional aligner that samples, and so differs from run to run."""

from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dialect_norm.alignment.characters.links import Encoded, Links
from dialect_norm.core.errors import DialectNormError


def eflomal_links(encoded: Encoded, weights: np.ndarray) -> tuple[Links, Links]:
    """The links of both directions, with eflomal's default settings."""
    try:
        from eflomal import Aligner
    except ImportError:
        raise DialectNormError(
            "the method eflomal needs its library, which takes a C compiler: pip install eflomal"
        ) from None
    # eflomal takes no weights, so it gets each pair as often as it occurs.
    repeats = np.maximum(1, np.rint(weights)).astype(np.int64)
    sides = [_lines(*encoded[:2]), _lines(*encoded[2:])]
    order = np.repeat(np.arange(len(repeats)), repeats).tolist()
    with TemporaryDirectory() as folder:
        paths = Path(folder, "forward"), Path(folder, "reverse")
        Aligner().align(*([side[number] for number in order] for side in sides), *map(str, paths))
        forward, reverse = (_read(path, np.cumsum(repeats) - 1) for path in paths)
    return forward, reverse


def _lines(characters: np.ndarray, ends: np.ndarray) -> list[str]:
    words = list(map(str, characters.tolist()))
    return [" ".join(words[start:end]) + "\n" for start, end in pairwise(ends.tolist())]


def _read(path: Path, wanted: np.ndarray) -> Links:
    lines = path.read_text(encoding="ascii").splitlines()
    parts = ([link.partition("-") for link in lines[number].split()] for number in wanted.tolist())
    return Links.from_lists([[(int(i), int(j)) for i, _, j in line] for line in parts])
