"""Staging the demo's Space: the folder `space/`, with the package as a wheel and all that it needs."""

import shutil
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from dialect_norm.core.errors import DialectNormError

SPACE, SDK = "space", "gradio"
APP, CARD, REQUIREMENTS = "app.py", "README.md", "requirements.txt"
# With no version in its name, a new upload replaces the old one.
WHEEL = "dialect_norm.whl"
WARNING = (
    "The wheel holds the bundled models and their corpora's words. "
    "Those of nor, nno, gsw and slv are for non-commercial use only."
)


def is_space(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (APP, CARD, REQUIREMENTS))


def stage_space(folder: Path, staged: Path) -> dict[str, Path]:
    """Fill the folder `staged` with a Space that needs nothing else, and give its files by name.

    The Hub installs a Space's requirements before it copies the other files, so they cannot name the wheel.
    They list its dependencies instead, and `app.py` unpacks it.
    """
    project = folder.resolve().parent
    if not is_space(folder) or not (project / "pyproject.toml").is_file():
        raise DialectNormError(
            f"{folder}: is not the Space's folder in the project's source, from which its wheel is built. "
            "Run this in the project's folder."
        )
    with TemporaryDirectory() as scratch:
        [wheel] = WheelBuilder(str(project)).build(directory=scratch, versions=["standard"])
        shutil.copyfile(wheel, staged / WHEEL)
    for name in (APP, CARD):
        shutil.copyfile(folder / name, staged / name)
    described = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [*described["dependencies"], *described["optional-dependencies"]["demo"]]
    own = (folder / REQUIREMENTS).read_text("utf-8").splitlines()
    (staged / REQUIREMENTS).write_text("\n".join([*own, *needed]) + "\n", "utf-8")
    return {name: staged / name for name in (CARD, APP, REQUIREMENTS, WHEEL)}
