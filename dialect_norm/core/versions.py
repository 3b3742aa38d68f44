"""Reading what this or another release has stored."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def check_version(place: object, version: float, newest: int) -> None:
    """Every earlier format is read."""
    if version > newest:
        raise DialectNormError(
            f"{place}: format {version:g} is newer than this release. Upgrade dialect-norm."
        )


@contextmanager
def stored_fields(path: str | Path, newest: int, way_out: str, data: bytes | None = None) -> Iterator[Any]:
    """The fields of a JSON file but for its `format_version`. What the block cannot make sense of is damage.

    `data` stands in for the file's bytes.
    """
    try:
        fields = json.loads(Path(path).read_bytes() if data is None else data)
        check_version(path, fields.pop("format_version"), newest)
        yield fields
    except DialectNormError:
        raise
    except FileNotFoundError as error:
        raise DialectNormError(f"{path}: is missing. {way_out}") from error
    except _DAMAGE as error:
        raise DialectNormError(f"{path}: is damaged ({error!r}). {way_out}") from error
