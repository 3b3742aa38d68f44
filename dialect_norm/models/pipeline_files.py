"""The files that let `pipeline("text2text-generation", model=DIR, trust_remote_code=True)` open a folder.

Writing them imports neither torch nor transformers.
"""

import json
import shutil
from pathlib import Path

from dialect_norm.models.folder import ModelInfo
from dialect_norm.text import noun_model, text_forms

TASK = "text2text-generation"
STANDALONE = Path(__file__).parent / "seq2seq" / "standalone"
SHARED = {"noun_model": noun_model.__file__, "text_forms": text_forms.__file__}
STUB_MODULE = "dialect_norm_pipeline"
STUB = '''"""Lets `transformers.pipeline` open this folder. It needs the dialect-norm package."""

# Outside a `try`, transformers would advise installing the package from PyPI, where the name is not this project's.
try:
    from dialect_norm.hub.wrapper import DialectNormConfig, DialectNormModel, DialectNormPipeline
except ModuleNotFoundError as error:
    if not (error.name or "").startswith("dialect_norm"):
        raise
    raise ImportError(
        "This model needs the dialect-norm package, which is not on PyPI. Its README.md says how to install it."
    ) from None

__all__ = ["DialectNormConfig", "DialectNormModel", "DialectNormPipeline"]
'''


def write_pipeline_files(folder: Path, info: ModelInfo) -> None:
    """Add the pipeline's code to a saved model, and name it in config.json."""
    path = folder / "config.json"
    if info.method == "seq2seq" and path.exists():  # A plain checkpoint; an adapter has no config of its own.
        config = json.loads(path.read_bytes())
        pipeline = {"impl": "seq2seq_pipeline.Seq2SeqPipeline", "pt": ["AutoModelForSeq2SeqLM"]}
        for module in STANDALONE.glob("[!_]*.py"):
            shutil.copyfile(SHARED.get(module.stem, module), folder / module.name)
    else:
        classes = {"AutoConfig": "DialectNormConfig", "AutoModel": "DialectNormModel"}
        auto_map = {auto: f"{STUB_MODULE}.{name}" for auto, name in classes.items()}
        config = {"model_type": "dialect-norm", "auto_map": auto_map}
        pipeline = {"impl": f"{STUB_MODULE}.DialectNormPipeline", "pt": ["AutoModel"]}
        (folder / f"{STUB_MODULE}.py").write_text(STUB, encoding="utf-8")
    config["custom_pipelines"] = {TASK: pipeline}
    path.write_text(json.dumps(config, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
