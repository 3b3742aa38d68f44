"""The results page's tables, from what `running.run_benchmark` has measured and the bundled models record."""

from collections.abc import Mapping, Sequence

from dialect_norm.benchmark.running import Result
from dialect_norm.core.catalog import CONFIGS, LICENSE_NAMES, MODELS, UNSTATED
from dialect_norm.models.cards import BASELINES, OUTSIDE_COLUMNS, markdown_table, model_license, outside_row
from dialect_norm.models.folder import ModelInfo


def benchmark_table(results: Sequence[Result]) -> str:
    """A row for each config and run, with the config's baselines."""
    header = [
        "Config",
        *BASELINES.values(),
        "Method",
        "Accuracy",
        "95% interval",
        "With labels",
        "CER",
        "WER",
    ]
    rows = []
    for result in sorted(results, key=lambda result: result["config"]):
        plain, *labelled = result["reports"]
        rows.append([
            _config(result),
            *(f"{plain['baselines'][key]['accuracy']:.2f}" for key in BASELINES),
            result["name"],
            f"**{plain['scores']['accuracy']:.2f}**",
            _interval(plain),
            f"{labelled[0]['scores']['accuracy']:.2f}" if labelled else "",
            *(f"{plain['scores'][key]:.2f}" for key in ("cer", "wer")),
            f"{result['cpu_minutes']:.1f}",
            f"{result['words_per_cpu_second']:,}",
        ])  # fmt: skip
    return markdown_table([*header, "Training, CPU min", "Words per CPU s"], rows)


def _config(result: Result) -> str:
    return f"{result['config']}{'' if result['official_train'] else ' (rebuilt train)'}"


def _interval(report: Result) -> str:
    interval = report["intervals"]["accuracy"]
    return "{:.2f} to {:.2f}".format(*interval) if interval else ""


def bundled_table(infos: Mapping[str, ModelInfo]) -> str:
    """A row for each set of outside text of each named model."""
    rows = [
        [f"`{name}`", *outside_row(score)] for name, info in infos.items() for score in info.outside_scores
    ]
    return markdown_table(["Model", "Text", *OUTSIDE_COLUMNS], rows)


def headline_table(infos: Mapping[str, ModelInfo]) -> str:
    """A row for each bundled model: its errors on each kind of outside text, and then its benchmark's accuracy."""
    rows = []
    for name, info in infos.items():
        standard, written, *speech = (f"{score['errors']:.1f}" for score in info.outside_scores)
        on_benchmark = MODELS[name].config in CONFIGS
        accuracy = f"{info.scores[0]['scores']['accuracy']:.2f}" if on_benchmark else ""
        terms = LICENSE_NAMES[model_license(info) or UNSTATED]
        rows.append(
            [f"`{name}`", MODELS[name].title, standard, written, " and ".join(speech), accuracy, terms]
        )
    errors = ["Standard text changed", "Errors in written dialect", "Errors in new speech"]
    return markdown_table(["Model", "Language", *errors, "Benchmark accuracy", "Licence"], rows)
