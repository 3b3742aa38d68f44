"""A chart is a few Vega-Lite panels. A browser draws them in a page, and vl-convert draws the same in a file."""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.libraries import SCRIPTS
from dialect_norm.maps import Map
from dialect_norm.maps.colours import FAINT_INK, INK
from dialect_norm.maps.converting import converter, svg_to_pdf, svg_to_png, with_font
from dialect_norm.maps.page import figure
from dialect_norm.maps.shapes import Margins
from dialect_norm.maps.sheet import lay_out
from dialect_norm.maps.svg import FONTS, legal_xml, sheet_svg

Spec = dict[str, Any]

TEXT_SIZE = 12
PADDING = {"left": 62, "right": 12, "top": 8, "bottom": 42}
NARROWEST = 260  # a panel in a page, with its axes
# As wide as Helvetica, and in the converter's memory. It opens any other font's file for each text it measures.
_MEASURED = "Liberation Sans"
_CONFIG = {
    "font": FONTS,
    "view": {"stroke": None},
    "text": {"fontSize": TEXT_SIZE, "color": INK, "aria": False},
    "title": {"fontSize": TEXT_SIZE, "fontWeight": "normal", "color": INK},
    "axis": {
        "labelFontSize": TEXT_SIZE,
        "titleFontSize": TEXT_SIZE,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
        "labelSeparation": 6,
        "domainColor": FAINT_INK,
        "tickColor": FAINT_INK,
        "gridColor": "#eeeeee",
        "tickCount": 5,
    },
}


@dataclass(frozen=True, eq=False)
class Chart:
    """Its `size` is that of a panel inside the axes. In a page, a panel is as wide as there is room."""

    margins: Margins
    panels: Callable[[], list[Spec]]  # the marks that have tooltips are in a layer named `sites`
    table: Callable[[], Table]
    size: tuple[int, int]
    columns: int = 1
    map: Map | None = None  # of the same sites, in the same colours
    to_scale: bool = False  # a panel keeps its shape
    rows: int = 0  # of a tree, which a page shows at `page_height` until the reader asks for all of them
    page_height: int = 0
    overhang: int = 0  # room for the names at the right, where a file is shown or printed in a wider font

    @property
    def title(self) -> str:
        return self.margins.title

    def render(self, format: str = "svg", dpi: float = 300) -> bytes:
        """As `svg`, `png` or `pdf`, with the same bytes on every run."""
        if format == "svg":
            return self._svg.encode()
        return svg_to_png(self._svg, dpi) if format == "png" else svg_to_pdf(self._svg)

    def html(self, footer: str = "") -> str:
        """For a page that has the figures' style and script, and `library`."""
        width = self.columns * (self.size[0] + PADDING["left"] + PADDING["right"])
        told = {
            "panels": self._specs,
            "toScale": self.to_scale,
            "rows": self.rows,
            "height": self.page_height,
        }
        panels = f'<div class="dn-panels" style="--least:{NARROWEST}px"></div>'
        return figure("chart", self.margins, panels, width, told, footer)

    @cached_property
    def _specs(self) -> list[Spec]:
        width, height = self.size
        frame = {"width": width, "height": height, "padding": PADDING, "autosize": "none", "config": _CONFIG}
        return [_legal(frame | panel) for panel in self.panels()]

    @cached_property
    def _svg(self) -> str:
        specs = self._specs
        padding = specs[0]["padding"]
        width = self.size[0] + padding["left"] + padding["right"] + self.overhang
        height = self.size[1] + padding["top"] + padding["bottom"]
        sheet = lay_out(self.margins, width * self.columns, height * -(-len(specs) // self.columns))
        panels = []
        for n, spec in enumerate(specs):
            row, column = divmod(n, self.columns)
            measured = spec | {"config": _CONFIG | {"font": _MEASURED}}
            drawn = converter().vegalite_to_svg(measured, allowed_base_urls=[])
            drawn = with_font(drawn, FONTS).replace("<svg ", '<svg overflow="visible" ', 1)
            # The converter numbers clipping paths on from its last chart, so the bytes would vary.
            for number, name in enumerate(re.findall(r'<clipPath id="(\w+)"', drawn)):
                drawn = re.sub(rf'(id="|url\(#){name}\b', rf"\1clip-{n}-{number}", drawn)
            x, y = sheet.left + column * width, sheet.top + row * height
            panels.append(f'<g transform="translate({x} {y})">{drawn}</g>')
        return sheet_svg(sheet, panels)


def _legal(value: Any) -> Any:
    """Without the control characters that XML cannot hold, on which the converter would end the process."""
    if isinstance(value, dict):
        return {name: _legal(part) for name, part in value.items()}
    if isinstance(value, list):
        return list(map(_legal, value))
    return legal_xml(value) if isinstance(value, str) else value


@cache
def library() -> str:
    """Vega and Vega-Lite as one script."""
    return gzip.decompress((SCRIPTS / "vega.js.gz").read_bytes()).decode()
