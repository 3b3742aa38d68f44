"""Options of the commands that draw a map."""

from pathlib import Path
from typing import Annotated

from typer import Option

Outlines = Annotated[
    Path | None,
    Option("--outlines", metavar="GEOJSON", help="Your own outlines for the map, instead of the countries."),
]
Sites = Annotated[
    Path | None,
    Option("--sites", metavar="TABLE", help="The coordinates of an atlas's sites, where its table has none."),
]
