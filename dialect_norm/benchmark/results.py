"""Measuring a released model on its config's test split, and the results page's tables."""

from collections.abc import Mapping
from typing import Any

from dialect_norm.corpus import Corpus
from dialect_norm.formats import read_corpus
from dialect_norm.hub.cards import markdown_table
from dialect_norm.metrics import score_normalizer
from dialect_norm.metrics.leakage import check_held_out
from dialect_norm.models.folder import ModelInfo
from dialect_norm.normalizer import Normalizer
from dialect_norm.text.assembly import regroup
from dialect_norm.text.casing import capitalize
from dialect_norm.text.words import fold


def score_on_test(normalizer: Normalizer, dataset: str) -> list[dict[str, Any]]:
    """The reports without and with labels, as `ModelInfo.scores` holds them."""
    info = normalizer.info
    config = info.trained_on[-1].config
    train, test = (read_corpus(dataset, config=config, split=split) for split in ("train", "test"))
    check_held_out(test, normalizer.name, info.trained_on, info.fingerprints)
    reports = [score_normalizer(normalizer, test, train, labels=labels) for labels in (False, True)]
    plain, labelled = (report.to_dict(breakdown=False) for report in reports)
    return [plain | {"case_folded": case_folded_accuracies(normalizer, test)}, labelled]


def case_folded_accuracies(normalizer: Normalizer, corpus: Corpus) -> dict[str, float]:
    """Word accuracy on the corpus's own tokens, and on its sentences as capitalised, punctuated text."""
    ends = [["," * (n % 5 == 0) for n in range(1, len(u.dialect))] + ["."] for u in corpus]
    dressed = [
        [(word if n else capitalize(word)) + row[n] for n, word in enumerate(utterance.dialect)]
        for utterance, row in zip(corpus, ends, strict=True)
    ]
    results = normalizer.stream(map(" ".join, dressed))
    as_text = [
        token.standard.removesuffix(end)
        for given, row, result in zip(dressed, ends, results, strict=True)
        for token, end in zip(regroup(given, result.tokens), row, strict=True)
    ]
    rows = normalizer.stream_tokens((utterance.dialect for utterance in corpus), as_corpus=True)
    as_tokens = [token.standard for row in rows for token in row]
    right = [fold(form) for _, form in corpus.pairs()]
    return {
        name: 100 * sum(fold(form) == answer for form, answer in zip(forms, right, strict=True)) / len(right)
        for name, forms in (("tokens", as_tokens), ("text", as_text))
    }


def results_table(models: Mapping[str, ModelInfo]) -> str:
    """A column for each model, from the scores that `score_on_test` gave it."""
    columns = [_column(info) for info in models.values()]
    rows = [[title, *(column[title] for column in columns)] for title in columns[0]]
    return markdown_table(["", *(f"`{name}`" for name in models)], rows)


def _column(info: ModelInfo) -> dict[str, str]:
    plain, labelled = info.scores
    scores, words, origin = plain["scores"], plain["breakdown"]["vocabulary"], info.trained_on[-1]
    figures = {
        "Accuracy, leave as is": plain["baselines"]["leave_as_is"]["accuracy"],
        "Accuracy, most frequent replacement": plain["baselines"]["most_frequent"]["accuracy"],
        "**Accuracy, no label**": scores["accuracy"],
        "95% interval": "{:.2f} to {:.2f}".format(*plain["intervals"]["accuracy"]),
        "Accuracy, with speaker labels": labelled["scores"]["accuracy"],
        "Accuracy on seen words": words["seen"]["accuracy"],
        "Accuracy on unseen words": words["unseen"]["accuracy"],
        "Share of unseen words": 100 * words["unseen"]["words"] / plain["words"],
        "Error reduction over leave as is": scores["error_reduction"],
        "CER": scores["cer"],
        "WER": scores["wer"],
        "chrF": scores["chrf"],
        "Character BLEU": scores["char_bleu"],
        "Case-folded accuracy, as tokens": plain["case_folded"]["tokens"],
        "Case-folded accuracy, as running text": plain["case_folded"]["text"],
        "Expected calibration error (0 to 1)": f"{plain['confidence']['ece']:.3f}",
        "Errors in the least confident 15%": plain["confidence"]["errors_in_least_confident"],
        "Training, CPU minutes": f"{info.training['cpu_minutes']:.0f}",
    }
    return {
        "Config": f"{origin.config}{'' if origin.official else ' (rebuilt train)'}",
        "Test words": f"{plain['words']:,}",
        **{title: value if isinstance(value, str) else f"{value:.2f}" for title, value in figures.items()},
    }
