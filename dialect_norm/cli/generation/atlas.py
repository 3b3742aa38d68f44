"""`dialect-norm atlas`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option


def atlas(
    table: Annotated[Path, Argument(metavar="TABLE", help="The variants at each survey site.")],
    output: Annotated[
        Path | None, output_option("FILE", "The map: .html, .svg, .png, .pdf, .geojson or .csv.")
    ] = None,
    sites: options.Sites = None,
    surface: Annotated[
        bool, Option("--surface", help="Draw interpolated areas instead of the sites' pies.")
    ] = False,
    title: Annotated[str | None, Option(metavar="TEXT", help="By default, the table's name.")] = None,
    outlines: options.Outlines = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw an atlas table as a map, and say how well its sites predict each other."""
    from dialect_norm.maps import Interpolator, Map, Surface, read_atlas, read_outlines, write_map

    shares = read_atlas(table, sites, encoding)
    interpolator = Interpolator.fit(shares)
    if output:
        layer = Surface.of(shares, interpolator.bandwidth) if surface else shares
        own = read_outlines(outlines) if outlines else None
        write_map(Map(layer, table.stem if title is None else title, outlines=own), output, overwrite)
    predicted, commonest = interpolator.accuracy()
    sites_with_data, variants = shares.known.sum(), len(shares.variants)
    print(
        f"{sites_with_data:,} sites with data, {variants:,} variants, bandwidth {interpolator.bandwidth:.1f} km."
    )
    print(
        f"Answers at left-out sites: the map gets {predicted:.1%} right, the commonest variant {commonest:.1%}."
    )
