"""`dialect-norm labels`."""

from typer import echo

from dialect_norm.cli import options
from dialect_norm.core.progress import notice
from dialect_norm.text.ordering import natural_key


def labels(model: options.Model) -> None:
    """List the speakers, locations and areas that a model takes as --dialect."""
    from dialect_norm.models.folder import ModelInfo, model_path

    known = sorted(ModelInfo.load(model_path(model)).labels.members, key=natural_key)
    if known:
        echo("\n".join(known))
    else:
        notice(f"{model}: was trained without labels.")
