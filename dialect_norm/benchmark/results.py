"""The results page's tables, from what `running.run_benchmark` has measured."""

from collections.abc import Mapping, Sequence

from dialect_norm.benchmark.running import Result
from dialect_norm.models.cards import BASELINES, markdown_table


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


def models_table(results: Mapping[str, Result]) -> str:
    """A column for each named model, with all its figures."""
    columns = [_column(result) for result in results.values()]
    rows = [[title, *(column[title] for column in columns)] for title in columns[0]]
    return markdown_table(["", *(f"`{name}`" for name in results)], rows)


def _config(result: Result) -> str:
    return f"{result['config']}{'' if result['official_train'] else ' (rebuilt train)'}"


def _interval(report: Result) -> str:
    interval = report["intervals"]["accuracy"]
    return "{:.2f} to {:.2f}".format(*interval) if interval else ""


def _column(result: Result) -> dict[str, str]:
    plain = result["reports"][0]
    scores, words = plain["scores"], plain["breakdown"]["vocabulary"]
    figures = {
        "Accuracy on seen words": words["seen"]["accuracy"],
        "Accuracy on unseen words": words["unseen"]["accuracy"],
        "Share of unseen words": 100 * words["unseen"]["words"] / plain["words"],
        "Error reduction over leave as is": scores["error_reduction"],
        "chrF": scores["chrf"],
        "Character BLEU": scores["char_bleu"],
        "Case-folded accuracy, as tokens": result["case_folded"]["tokens"],
        "Case-folded accuracy, as running text": result["case_folded"]["text"],
        "Errors in the least confident 15%": plain["confidence"]["errors_in_least_confident"],
    }
    return {
        "Config": result["config"],
        "Test words": f"{plain['words']:,}",
        **{title: f"{value:.2f}" for title, value in figures.items()},
        "Expected calibration error (0 to 1)": f"{plain['confidence']['ece']:.3f}",
    }
