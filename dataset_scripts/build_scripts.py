"""Rebuild the JavaScript libraries that pages hold: `python dataset_scripts/build_scripts.py`. It needs npm."""

import gzip
import subprocess
import tarfile
from tempfile import TemporaryDirectory

from dialect_norm.dialectometry.reporting.libraries import SCRIPTS

# Each package's own build for browsers. The one that has none here is inside the others, and gives its notice.
LIBRARIES = {
    "vega": {
        "vega@6.2.0": "build/vega.min.js",
        "vega-lite@6.4.1": "build/vega-lite.min.js",
        "vega-embed@7.0.2": "build/vega-embed.min.js",
        "d3@7.9.0": None,
    },
    "pdf": {"jspdf@4.2.1": "dist/jspdf.umd.min.js", "svg2pdf.js@2.9.0": "dist/svg2pdf.umd.min.js"},
}


def with_licence(package: str, build: str | None) -> str:
    with TemporaryDirectory() as folder:
        name = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).strip()
        with tarfile.open(f"{folder}/{name}") as archive:
            licence = archive.extractfile("package/LICENSE").read().decode()
            script = archive.extractfile(f"package/{build}").read().decode() if build else ""
    lines = (line for line in script.split("\n") if not line.startswith("//# sourceMappingURL"))
    return f"/*! {package}\n{licence}*/\n" + "\n".join(lines) + ";\n"


if __name__ == "__main__":
    for library, packages in LIBRARIES.items():
        whole = "".join(with_licence(*package) for package in packages.items())
        (SCRIPTS / f"{library}.js.gz").write_bytes(gzip.compress(whole.encode(), mtime=0))
