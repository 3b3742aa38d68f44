"""The scripts and the font that a page's figures need. A page holds them packed, until a figure asks for one."""

import gzip
from base64 import b64encode
from collections.abc import Iterator
from functools import cache

from dialect_norm.core.bundled import DATA
from dialect_norm.maps.converting import font_file

SCRIPTS = DATA / "scripts"


def packed(data: bytes) -> str:
    return b64encode(gzip.compress(data, 4, mtime=0)).decode()


def libraries_html(body: str) -> Iterator[str]:
    """Those that the figures in this HTML need."""
    names = ["vega"] * ('data-kind="chart"' in body) + ["pdf", "font"] * ('data-made="pdf"' in body)
    return (f'<script type="text/plain" id="dn-{name}">{_held(name)}</script>' for name in names)


@cache
def _held(name: str) -> str:
    if name == "font":
        return packed(font_file().read_bytes())
    return b64encode((SCRIPTS / f"{name}.js.gz").read_bytes()).decode()
