"""The package as a wheel for a model's repository. Its name on PyPI is not this project's."""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from dialect_norm.benchmark.outside.written import LABELS
from dialect_norm.core.bundled import DATA

PACKAGE = DATA.parent
# These are large, and carry their corpora's licences, which need not be the published model's.
LEFT_OUT = {DATA: ["models", "rules", "summaries"], LABELS.parent: [LABELS.name]}


def build_wheel(folder: Path) -> Path:
    """Build the code that is running now, which is sure to open the model, into `folder`."""
    installed = distribution("dialect-norm")
    project = {
        "name": installed.name,
        "version": installed.version,
        "description": installed.metadata["Summary"],
        "requires-python": installed.metadata["Requires-Python"],
        "license": "Apache-2.0 AND CC-BY-4.0 AND BSD-3-Clause AND ISC AND MIT",
        "dependencies": [line for line in installed.requires or () if "extra ==" not in line],
        "scripts": {script.name: script.value for script in installed.entry_points},
    }
    with TemporaryDirectory() as root:
        shutil.copytree(PACKAGE, Path(root, PACKAGE.name), ignore=_left_out, copy_function=shutil.copyfile)
        Path(root, "LICENSE").write_text(installed.read_text("licenses/LICENSE") or "", "utf-8")
        build = {"packages": [PACKAGE.name], "ignore-vcs": True}
        builder = WheelBuilder(root, config={"project": project, "tool": {"hatch": {"build": build}}})
        [wheel] = builder.build(directory=str(folder), versions=["standard"])
    return Path(wheel)


def _left_out(folder: str, _: list[str]) -> list[str]:
    return ["__pycache__", *LEFT_OUT.get(Path(folder), ())]
