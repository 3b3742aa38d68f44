"""`dialect-norm atlas`"""

from itertools import compress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option


def atlas(
    table: Annotated[
        Path, Argument(metavar="TABLE", help="The variants at each survey site, or a CLDF dataset.")
    ],
    output: Annotated[
        Path | None, output_option("FILE", "The map: .html, .svg, .png, .pdf, .geojson or .csv.")
    ] = None,
    sites: options.Sites = None,
    items: Annotated[
        list[str] | None,
        Option(
            "--item", metavar="NAME", help="Of a table with several maps, only this one. Can be repeated."
        ),
    ] = None,
    surface: Annotated[
        bool, Option("--surface", help="Draw interpolated areas instead of the sites' pies.")
    ] = False,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="By default, the item's or the table's name.")
    ] = None,
    outlines: options.Outlines = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw an atlas table as a map, and say how well its sites predict each other."""
    from dialect_norm.maps import Interpolator, Map, Surface, read_atlases, read_outlines, write_map
    from dialect_norm.maps.writing import map_paths

    maps = read_atlases(table, sites, encoding, items or ())
    paths = map_paths(output, list(maps), overwrite) if output else {}
    own = read_outlines(outlines) if outlines else None
    for item, shares in maps.items():
        label = f"{item}: " * (len(maps) > 1)
        if label and not any(place.located for place in compress(shares.places, shares.known)):
            print(f"{label}no site has both an answer and coordinates, so there is no map.")
            continue
        interpolator = Interpolator.fit(shares)
        if output:
            layer = Surface.of(shares, interpolator.bandwidth) if surface else shares
            heading = item or table.stem if title is None else label + title
            write_map(Map(layer, heading, outlines=own), paths[item], overwrite)
        predicted, commonest = interpolator.accuracy()
        print(
            f"{label}{shares.known.sum():,} sites with data, {len(shares.variants):,} variants, "
            f"bandwidth {interpolator.bandwidth:.1f} km.\n"
            f"Answers at left-out sites: the map gets {predicted:.1%} right, the commonest variant {commonest:.1%}."
        )
