"""XML in and out, with nothing fetched from outside the file."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import decode

Element = Any  # lxml has no types

ILLEGAL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_xml(data: bytes, path: Path, encoding: str | None = None, root: str | None = None) -> Element:
    """The root element. The file's own declaration gives its encoding, unless the user names one."""
    if encoding:
        data = decode(data, path, encoding)[0].encode()
    parser = etree.XMLParser(
        encoding="utf-8" if encoding else None,
        resolve_entities="internal",
        no_network=True,
        strip_cdata=False,
        collect_ids=False,  # Real transcripts repeat their ids.
    )
    try:
        element = etree.fromstring(data, parser)
    except (etree.XMLSyntaxError, OSError) as error:
        fault = parser.error_log[0] if len(parser.error_log) else None
        cause = " ".join((fault.message if fault else str(error)).split()).rstrip(".")
        if "encoding" in cause.lower() or "UTF-8" in cause:
            advice = "Save it as UTF-8, or name its encoding, as in `encoding=cp1252`."
        elif "entity" in cause.lower() and b"<!DOCTYPE" in data:
            advice = "Entities are not fetched from other files: write their text into this one."
        else:
            advice = "Mend it, or save it again from its editor."
        line = max(fault.line, 1) if fault else 1
        raise DialectNormError(f"{path}, line {line}: is not readable XML ({cause}). {advice}") from None
    if root and local_name(element) != root:
        raise DialectNormError(
            f"{path}: its root is <{local_name(element)}>, not <{root}>. Name its format with `format=`."
        )
    return element


def write_xml(root: Element, crlf: bool = False) -> bytes:
    """The whole document in UTF-8, with its comments and doctype."""
    body = etree.tostring(root.getroottree(), encoding="utf-8")
    data: bytes = b'<?xml version="1.0" encoding="UTF-8"?>\n' + body + b"\n"
    return data.replace(b"\n", b"\r\n") if crlf else data


def local_name(element: Element) -> str:
    """The tag without its namespace, or "" for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def legal(text: str) -> str:
    """XML cannot hold control characters, which a word list may bring."""
    return ILLEGAL_CHARACTER.sub("\ufffd", text)


def insert_after(anchor: Element, element: Element) -> None:
    """Add a sibling, indented like the anchor."""
    previous = anchor.getprevious()
    indent = anchor.getparent().text if previous is None else previous.tail
    tail, anchor.tail = anchor.tail, indent if indent and indent.isspace() else None
    anchor.addnext(element)
    element.tail = tail
