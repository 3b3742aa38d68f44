"""Running a method on the benchmark: train on each config's train split, and score its test split."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import write_file
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.core.versions import stored_fields
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import INFO_FILE
from dialect_norm.normalizer import Normalizer
from dialect_norm.text.assembly import regroup
from dialect_norm.text.casing import capitalize
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.run import run_recipe
from dialect_norm.training.settings.loop import RunSettings

FORMAT_VERSION = 1
RECIPE_FILE, RESULT_ENDING = "recipe.json", ".result.json"
# Fold a of every cut, and all three folds of the two small corpora.
USUAL_CONFIGS = (
    *(f"{corpus}1{fold}" for corpus in ("archimob", "gos") for fold in "abc"),
    *(f"{corpus}{cut}a" for corpus in ("skn", "ndc") for cut in "123"),
)

_PLACES = ("corpus", "config", "out")

Result = dict[str, Any]


def run_benchmark(recipe: Recipe, run: RunSettings | None = None) -> Iterator[Result]:
    """Train and score a model for each of the recipe's configs, in the folder `recipe.out`.

    What is there already is kept, so a run that was stopped goes on where it was, even within a training.
    """
    folder, configs = Path(recipe.out), [config for config in recipe.configs if config] or USUAL_CONFIGS
    recipe.method_settings()
    for config in configs:
        read_corpus(
            recipe.corpus, config=config, split="test"
        )  # so that a fault shows before hours of training
    _claim(folder, recipe)
    for config in configs:
        model, result = folder / config, folder / f"{config}{RESULT_ENDING}"
        if not result.exists():
            if not (model / INFO_FILE).exists():
                notice(f"Training on {config}.")
                run_recipe(replace(recipe, config=config, out=str(model)), run=run)
            _write(result, measure(Normalizer.from_pretrained(model), recipe.corpus, folder.resolve().name))
        yield read_result(result)


def _claim(folder: Path, recipe: Recipe) -> None:
    """A folder holds the results of one recipe, or a table would mix them unseen."""
    how = {key: value for key, value in asdict(recipe).items() if key not in _PLACES}
    path = folder / RECIPE_FILE
    if not path.exists():
        _write(path, how)
    elif _defaults() | _read(path) != how:
        raise DialectNormError(
            f"{folder}: holds a run with another method or other settings. Choose another `out=`."
        )


def _defaults() -> Result:
    """What a key means that a stored recipe lacks."""
    return {key: value for key, value in asdict(Recipe("", "")).items() if key not in _PLACES}


def measure(normalizer: Normalizer, dataset: str, name: str, config: str | None = None) -> Result:
    """A model's scores, cost and speed on the test split of a config, by default the last that it was trained on."""
    info = normalizer.info
    config = config or info.trained_on[-1].config
    train, test = (read_corpus(dataset, config=config, split=split) for split in ("train", "test"))
    speed = words_per_cpu_second(normalizer.model, [" ".join(utterance.dialect) for utterance in test])
    ways = (False, True) if any(map(info.labels.closest, test)) else (False,)
    reports = [score_normalizer(normalizer, test, train, labels=way).to_dict(breakdown=False) for way in ways]
    return {
        "format_version": FORMAT_VERSION,
        "name": name,
        "method": info.method,
        "config": config,
        "official_train": train.origin.official,
        "cpu_minutes": round(info.training["cpu_minutes"], 2),
        "words_per_cpu_second": round(speed),
        "case_folded": case_folded_accuracies(normalizer, test),
        "reports": reports,
    }


def words_per_cpu_second(model: WordModel, lines: list[str]) -> float:
    """End to end on plain text, with start-up left out."""
    normalizer = Normalizer(model, workers=1)  # The clock would miss the time of other processes.
    normalizer("warming up")
    started = time.process_time()
    for _ in normalizer.stream(lines):
        pass
    return sum(len(line.split()) for line in lines) / max(time.process_time() - started, 1e-3)


def case_folded_accuracies(normalizer: Normalizer, corpus: Corpus) -> dict[str, float]:
    """Word accuracy on the corpus's own tokens, and on its sentences as capitalised, punctuated text."""
    ends = [["," * (n % 5 == 0) for n in range(1, len(u.dialect))] + ["."] for u in corpus]
    recased = [
        [(word if n else capitalize(word)) + row[n] for n, word in enumerate(utterance.dialect)]
        for utterance, row in zip(corpus, ends, strict=True)
    ]
    results = normalizer.stream(map(" ".join, recased))
    as_text = [
        token.standard.removesuffix(end)
        for given, row, result in zip(recased, ends, results, strict=True)
        for token, end in zip(regroup(given, result.tokens), row, strict=True)
    ]
    rows = normalizer.stream_tokens((utterance.dialect for utterance in corpus), as_corpus=True)
    as_tokens = [token.standard for row in rows for token in row]
    right = [fold(form) for _, form in corpus.pairs()]
    return {
        name: 100 * sum(fold(form) == answer for form, answer in zip(forms, right, strict=True)) / len(right)
        for name, forms in (("tokens", as_tokens), ("text", as_text))
    }


def read_results(folders: Iterable[Path]) -> list[Result]:
    """All that `run_benchmark` has finished in these folders."""
    return [read_result(path) for folder in folders for path in sorted(folder.glob(f"*{RESULT_ENDING}"))]


def read_result(path: Path) -> Result:
    with stored_fields(path, FORMAT_VERSION, "Delete it to measure again.") as result:
        return {"format_version": FORMAT_VERSION, **result}


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise DialectNormError(f"{path}: damaged ({error}). Delete it to make it again.") from error


def _write(path: Path, content: Result) -> None:
    write_file(path, json.dumps(content, ensure_ascii=False) + "\n", overwrite=True)
