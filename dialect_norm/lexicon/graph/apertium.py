"""The Apertium graph of 27 dictionaries, and the pairs that are developed and reported on."""

import shutil
from pathlib import Path

from dialect_norm.core.downloads import fetch, read_pins
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.files import atomic_folder

PINS = Path(__file__).with_name("pins.json")
REPOSITORY = "shash42/ApertiumBidixGen"
NOTICE = "NOTICE.md"
DEVELOPMENT_PAIRS = (("fra", "cat"), ("oci", "spa"), ("ron", "cat"))
TEST_PAIRS = (("spa", "fra"), ("eng", "spa"), ("spa", "por"))
CURATED = ("spa", "fra")  # The multi-way model learns this dictionary.
UNLINKED = (("eng", "fra"), ("eng", "por"), ("fra", "por"))  # The graph has no dictionary of these.


def apertium_files() -> list[Path]:
    """The graph's files in the cache or the mirror, downloaded if need be."""
    fetched = fetch([pin for pin in read_pins(PINS) if pin.repository == REPOSITORY], allow_unofficial=True)
    if fetched.unofficial:  # The refusal of `fetch` advises an option that only the benchmark has.
        raise DialectNormError(
            f"{listing(fetched.unofficial)}: differs from the pinned checksum. "
            "Run the command again, or mend the mirror if you use one."
        )
    return list(fetched.paths.values())


def download_graph(folder: Path, overwrite: bool = False) -> list[Path]:
    """Put the graph in a folder, one table for each pair."""
    with atomic_folder(folder, overwrite, NOTICE) as scratch:
        names = [shutil.copyfile(path, scratch / f"{path.stem}.tsv").name for path in apertium_files()]
        (scratch / NOTICE).write_text(
            "These are the Apertium project's bilingual dictionaries, in their Apertium RDF version, as the\n"
            f"tables of https://github.com/{REPOSITORY}. They are under the GNU GPL.\n"
            "The columns are word, part of speech and language, and the same for the translation.\n",
            encoding="utf-8",
        )
    return [folder / name for name in names]
