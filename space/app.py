"""The Space. `dialect-norm publish space OWNER/NAME` uploads it with the package, which is not on PyPI."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

WHEEL = Path(__file__).with_name("dialect_norm.whl")

if __name__ == "__main__":
    with TemporaryDirectory() as unpacked:
        if WHEEL.exists():
            with ZipFile(WHEEL) as wheel:
                wheel.extractall(unpacked)
            sys.path.insert(0, unpacked)

        from dialect_norm.demo.server import serve

        serve(host=None)
