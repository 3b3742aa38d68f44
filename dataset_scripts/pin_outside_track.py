"""Write the outside track's pins from a mirror: `python dataset_scripts/pin_outside_track.py MIRROR`.

The commits are those in the pins already. The recordings of Gos that the benchmark draws on are left out.
"""

import json
import sys
from pathlib import Path

from dialect_norm.benchmark import build
from dialect_norm.benchmark.outside.builders import BUILDERS, PINS, is_source
from dialect_norm.benchmark.sources.gos import RECORDINGS
from dialect_norm.core.downloads import blob_id, read_pins

LINK_BYTES = 200  # a smaller file is a symbolic link to another, or holds next to nothing


def main(mirror: Path) -> None:
    taken = {file.name for file in read_pins(build.PINS) if file.name.startswith(RECORDINGS)}
    pins = json.loads(PINS.read_bytes())
    for repository, pinned in pins.items():
        paths = {
            path.relative_to(mirror).as_posix(): path for path in sorted((mirror / repository).rglob("*"))
        }
        pinned["files"] = {
            name.removeprefix(f"{repository}/"): blob_id(path)
            for name, path in paths.items()
            if path.is_file() and path.stat().st_size > LINK_BYTES and name not in taken
            if any(is_source(config, name) for config in BUILDERS)
        }
    PINS.write_text(json.dumps(pins, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
