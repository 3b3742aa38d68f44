"""The map drawer: one description of a map goes to HTML, SVG, PNG, PDF, GeoJSON or a table."""

from dialect_norm.core.geography import Place, coordinates, distances
from dialect_norm.maps.atlas import read_atlas, read_atlases
from dialect_norm.maps.colours import category_colours
from dialect_norm.maps.converting import to_pdf
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.export import to_geojson, to_table
from dialect_norm.maps.interpolation import Interpolator
from dialect_norm.maps.layers import Categories, Colours, Shares, Values
from dialect_norm.maps.outlines import Outlines, read_outlines
from dialect_norm.maps.page import to_fragment, to_html, to_iframe
from dialect_norm.maps.raster import to_png
from dialect_norm.maps.svg import to_svg
from dialect_norm.maps.writing import MAP_EXTENSIONS, PICTURES, write_map

__all__ = [
    "MAP_EXTENSIONS",
    "PICTURES",
    "Categories",
    "Colours",
    "Interpolator",
    "Map",
    "Outlines",
    "Place",
    "Shares",
    "Surface",
    "Values",
    "category_colours",
    "coordinates",
    "distances",
    "read_atlas",
    "read_atlases",
    "read_outlines",
    "to_fragment",
    "to_geojson",
    "to_html",
    "to_iframe",
    "to_pdf",
    "to_png",
    "to_svg",
    "to_table",
    "write_map",
]
