"""Rebuild the bundled country outlines.

npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz
python dataset_scripts/build_outlines.py package/countries-10m.json
"""

from pathlib import Path

import typer

from dialect_norm.maps.outlines import bundle_countries


def main(topojson: Path) -> None:
    bundle_countries(topojson)


if __name__ == "__main__":
    typer.run(main)
