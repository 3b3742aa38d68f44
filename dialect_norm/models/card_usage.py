"""The part of a model's card that says how to install and run it."""

import json

from dialect_norm.models.folder import BUNDLED, ModelInfo
from dialect_norm.models.pipeline_files import TASK

START = "<!-- `dialect-norm publish` writes this part anew -->"
END = "<!-- end -->"
EXAMPLES = {
    "fin": "mä oon syänys seittemän silakkaa",
    "nor": "æ har itte sett ho",
    "nno": "æ har itte sett ho",
    "gsw": "mer händ vil milch ghaa",
    "slv": "jest tut ne vem",
}


def usage(info: ModelInfo, name: str, wheel: str | None = None) -> str:
    """Steps that work as written. `wheel` is the package's file in the Hub repository `name`."""
    example = None if info.reverse else EXAMPLES.get(info.language or "")
    text, model = _quoted(example or "your text"), _quoted(name)
    alone = info.method == "seq2seq" and not info.training.get("adapter")
    folder = f"dialect_norm.model_path({model})" if name in BUNDLED else model
    pipeline = [
        "from transformers import pipeline",
        "",
        f"normalize = pipeline({_quoted(TASK)}, model={folder}, trust_remote_code=True)",
        f"print(normalize({text}))",
    ]
    normalizer = [
        "from dialect_norm import Normalizer",
        "",
        f"normalizer = Normalizer.from_pretrained({model}{', allow_reverse=True' * info.reverse})",
        f"print(normalizer({text}).text)",
    ]
    blocks = [*_installing(name, wheel), _code("python", normalizer)]
    if alone:
        needs = ["It needs Python 3.11 or later.", _code("sh", ['pip install torch "transformers>=5.27,<6"'])]
        blocks = [
            *needs,
            _code("python", pipeline),
            "For confidences and transcript files, use the package.",
            *blocks,
        ]
    else:
        blocks += [
            "It is then a pipeline too:",
            _code("python", ["import dialect_norm"] * (name in BUNDLED) + pipeline),
        ]
    if wheel is None and name not in BUNDLED:
        blocks.append(f"{model} is the path of this model's folder.")
    return "\n\n".join([START, *blocks, END])


def _installing(name: str, wheel: str | None) -> list[str]:
    if wheel is None:
        return ["Install dialect-norm from its source folder, with `pip install .`. It is not on PyPI."]
    steps = [
        "pip install huggingface_hub",
        f"hf download {name} {wheel} --local-dir .",
        f"pip install ./{wheel}",
    ]
    return [
        "The dialect-norm package is not on PyPI, so this repository carries it, for Python 3.11 or later.",
        _code("sh", steps),
    ]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _code(language: str, lines: list[str]) -> str:
    return "\n".join([f"```{language}", *lines, "```"])
