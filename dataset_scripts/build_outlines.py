"""Rebuild the bundled country outlines.

npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz
python dataset_scripts/build_outlines.py package/countries-10m.json
"""

import json
from pathlib import Path

import numpy as np
import typer

from dialect_norm.core.files import atomic_file
from dialect_norm.maps.outlines import COUNTRIES, FORMAT_VERSION


def main(topojson: Path, out: Path = COUNTRIES) -> None:
    """Store the countries of a world-atlas TopoJSON file as steps from point to point, which pack well."""
    topology = json.loads(topojson.read_bytes())
    arcs = [np.cumsum(arc, axis=0) for arc in topology["arcs"]]
    rings, owners = [], []
    for owner, country in enumerate(topology["objects"]["countries"]["geometries"]):
        polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
        for ring in (ring for polygon in polygons for ring in polygon):
            rings.append(np.vstack([(arcs[n] if n >= 0 else arcs[~n][::-1])[1:] for n in ring]))
            owners.append(owner)
    with atomic_file(out, overwrite=True) as scratch:
        np.savez_compressed(
            scratch,
            version=FORMAT_VERSION,
            steps=np.ascontiguousarray(np.diff(np.vstack(rings), axis=0, prepend=0).T, dtype="<i4"),
            starts=np.cumsum([0, *map(len, rings[:-1])], dtype="<i4"),
            owners=np.array(owners, dtype="<i4"),
            **topology["transform"],
        )


if __name__ == "__main__":
    typer.run(main)
