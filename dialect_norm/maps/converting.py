"""SVG as PDF or PNG, through vl-convert, which needs no browser."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from dialect_norm.maps.description import Map
from dialect_norm.maps.svg import to_svg

FONT = "DejaVu Sans"  # it has IPA, and comes with matplotlib
_POINTS = 0.75  # a pixel; the converter takes the two for the same
_FAMILY = re.compile(r'font-family="[^"<>]*"(?=[^<>]*>)')  # in a tag, and not in a name
_SIZE = re.compile(r'(width|height)="([\d.]+)"')


def to_pdf(map: Map) -> bytes:
    return svg_to_pdf(to_svg(map))


def svg_to_pdf(svg: str) -> bytes:
    """Nothing is bold, since the converter writes two fonts in an order of chance, and the bytes would vary."""
    return bytes(converter().svg_to_pdf(_printed(svg).replace(' font-weight="bold"', "")))


def svg_to_png(svg: str, dpi: float) -> bytes:
    return bytes(converter().svg_to_png(_printed(svg), ppi=dpi))


@cache
def converter() -> Any:
    import vl_convert
    from matplotlib import get_data_path

    vl_convert.register_font_directory(str(Path(get_data_path(), "fonts", "ttf")))
    return vl_convert


def _printed(svg: str) -> str:
    sized = _SIZE.sub(lambda side: f'{side[1]}="{_POINTS * float(side[2]):g}"', svg, count=2)
    return _FAMILY.sub(f'font-family="{FONT}"', sized)
