"""SVG as PDF or PNG, through vl-convert, which needs no browser."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from dialect_norm.maps.description import Map
from dialect_norm.maps.svg import to_svg

FONT = "DejaVu Sans"  # it has IPA, and comes with matplotlib
_POINTS = 0.75  # a pixel; the converter takes the two for the same
_FAMILY = re.compile(r'font-family="[^"<>]*"(?=[^<>]*>)')  # in a tag, and not in a name
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_SIZE = re.compile(r'(width|height)="([\d.]+)"')


def to_pdf(map: Map) -> bytes:
    return svg_to_pdf(to_svg(map))


def svg_to_pdf(svg: str) -> bytes:
    """Nothing is bold, since the converter writes two fonts in an order of chance, and the bytes would vary."""
    return bytes(converter().svg_to_pdf(_printed(svg).replace(' font-weight="bold"', "")))


def svg_to_png(svg: str, dpi: float) -> bytes:
    return bytes(converter().svg_to_png(_printed(svg), ppi=dpi))


def with_font(svg: str, family: str) -> str:
    return _FAMILY.sub(f'font-family="{family}"', svg)


def is_plain(svg: str) -> bool:
    """Whether the font has each character, and they stand one after the other from left to right."""
    return all(
        ord(letter) in _font_letters()
        and not unicodedata.category(letter).startswith(("M", "C"))
        and unicodedata.bidirectional(letter) not in ("R", "AL", "AN")
        for letter in _NOT_ASCII.findall(svg)
    )


def font_file() -> Path:
    from matplotlib import get_data_path

    return Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


@cache
def converter() -> Any:
    import vl_convert

    vl_convert.register_font_directory(str(font_file().parent))
    return vl_convert


@cache
def _font_letters() -> set[int]:
    from matplotlib.ft2font import FT2Font

    return {code for code in FT2Font(str(font_file())).get_charmap() if code <= 0xFFFF}


def _printed(svg: str) -> str:
    sized = _SIZE.sub(lambda side: f'{side[1]}="{_POINTS * float(side[2]):g}"', svg, count=2)
    return with_font(sized, FONT)
