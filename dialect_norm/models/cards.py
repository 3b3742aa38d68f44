"""A model's card, made from what its `ModelInfo` records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import yaml

from dialect_norm.core.catalog import (
    ALL_CORPORA,
    CITATION,
    CORPORA,
    LICENSE_NAMES,
    MODELS,
    UNSTATED,
    URL,
    CorpusFacts,
)
from dialect_norm.core.corpus import Origin
from dialect_norm.models.card_metadata import language_fields, model_index
from dialect_norm.models.card_usage import usage
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.labels import KINDS
from dialect_norm.models.pipeline_files import TASK

METHODS = {
    "tagger": "A character tagger proposes standard forms for each word, and a ranker picks one in context.",
    "seq2seq": "A T5-family encoder-decoder writes the standard form of each word.",
    "csmt": "A phrase table and language models spell out standard forms for each word, and pick one in context.",
    "lookup": "Each word is replaced by its most frequent standard form in the training data.",
}
SCORES = {
    "accuracy": "Word accuracy",
    "error_reduction": "Error reduction",
    "cer": "CER",
    "wer": "WER",
    "chrf": "chrF",
    "char_bleu": "Character BLEU",
}
OUTSIDE_COLUMNS = ("Set", "Words", "Errors", "Confidence of 0.9 or more", "Right among those")
BASELINES = {"leave_as_is": "Leave as is", "most_frequent": "Most frequent replacement"}
# Licences that give way to any other, the most lenient first. Text without one is only ever used non-commercially.
YIELDING = ("cc-by-2.0", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", UNSTATED)
HOLDS_WORDS = "The model holds words from its training text, names included, and can give them back."


def model_card(info: ModelInfo, name: str, wheel: str | None = None) -> str:
    """README.md for the model that users load as `name`. On the Hub, `wheel` is the package's file beside it."""
    corpora = list(dict.fromkeys(ALL_CORPORA[o.corpus] for o in info.trained_on if o.corpus in ALL_CORPORA))
    main = [corpus for corpus in corpora if corpus.name in CORPORA] or corpora[:1]
    languages = " and ".join(corpus.language_name.removesuffix(" Nynorsk") for corpus in main)
    standard = " and ".join(model.standard for model in MODELS.values() if model.corpus in main)
    about = f"Turns {languages + ' ' if languages else ''}dialect into {standard or 'the standard language'}."
    method = METHODS.get(info.method, "")
    if info.reverse:
        about = f"Turns the standard language into {languages + ' ' if languages else ''}dialect."
        method = method.replace("standard form", "dialect form")
        method += " Run it with `dialect-norm dialectalize`, which picks the label for a place."
    sections = {
        "Use": _use(info, name, wheel),
        "Scores": [*_outside_scores(info), *_scores(info)],
        "Training": _training(info),
        "Limits": [_bullets(_limits(info))],
        "Licence and credit": _credit(info, corpora),
    }
    blocks = [
        front_matter(_metadata(info, name, main)),
        f"# {name}",
        f"{about} {method}",
    ]
    for title, paragraphs in sections.items():
        blocks += [f"## {title}", *paragraphs]
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


def model_license(info: ModelInfo) -> str | None:
    """The Hub id of the strictest licence among the training corpora; None unless all are known."""
    licenses = {origin.license for origin in info.trained_on}
    for lenient in YIELDING:
        if len(licenses) > 1 and (lenient != UNSTATED or "cc-by-nc-sa-4.0" in licenses):
            licenses.discard(lenient)
    return licenses.pop() if len(licenses) == 1 and UNSTATED not in licenses else None


def front_matter(fields: dict[str, Any]) -> str:
    filled = {key: value for key, value in fields.items() if value not in (None, [])}
    return f"---\n{yaml.safe_dump(filled, sort_keys=False, allow_unicode=True)}---"


def _metadata(info: ModelInfo, name: str, corpora: Sequence[CorpusFacts]) -> dict[str, Any]:
    own = [info.language] if info.language else []
    return {
        **language_fields([*(corpus.language for corpus in corpora), *own]),
        "license": model_license(info) or UNSTATED,
        "library_name": "transformers" if info.method == "seq2seq" else "dialect-norm",
        "base_model": info.training.get("hub_base"),
        "tags": ["dialect-norm", "dialect-normalization", TASK],
        "model-index": model_index(name, info.scores, SCORES),
    }


def _use(info: ModelInfo, name: str, wheel: str | None) -> Iterator[str]:
    yield usage(info, name, wheel)
    by_kind = {
        kind: [label for label in info.labels.members if label.startswith(f"{kind}:")] for kind in KINDS
    }
    rows = [(kind, str(len(labels)), ", ".join(labels[:3])) for kind, labels in by_kind.items() if labels]
    if rows:
        yield "Both take an optional `dialect=` label."
        yield markdown_table(["Kind of label", "Labels", "Such as"], rows)


def _outside_scores(info: ModelInfo) -> Iterator[str]:
    if info.outside_scores:
        yield (
            "On running text from outside the benchmark, in percent of words, with case folded and no label. "
            "For standard text, an error is a word that is changed."
        )
        yield markdown_table(["Text", *OUTSIDE_COLUMNS], map(outside_row, info.outside_scores))


def outside_row(score: dict[str, Any]) -> list[str]:
    figures = (
        f"{score[key]:.{places}f}"
        for key, places in (("errors", 2), ("confident", 0), ("confident_right", 1))
    )
    return [score["kind"], score["name"], f"{score['words']:,}", *figures]


def _scores(info: ModelInfo) -> Iterator[str]:
    if not info.scores:
        yield "This model has not been scored. `dialect-norm evaluate` scores it on an unseen corpus."
        return
    yield "In percent, on data that nothing was fitted on. Brackets hold a bootstrap interval."
    by_corpus: dict[str, list[dict[str, Any]]] = {}
    for report in info.scores:
        by_corpus.setdefault(_origin(Origin(**report["corpus"])), []).append(report)
    for corpus, reports in by_corpus.items():
        baselines = {key: scores for report in reports for key, scores in report.get("baselines", {}).items()}
        rows = [[BASELINES.get(key, key), *_figures(scores)] for key, scores in baselines.items()]
        notes = []
        for report in reports:
            rows.append([f"This model, {_labels(report)}", *_figures(report["scores"])])
            if interval := (report.get("intervals") or {}).get("accuracy"):
                rows[-1][1] += f" [{interval[0]:.2f}, {interval[1]:.2f}]"
            vocabulary = (report.get("breakdown") or {}).get("vocabulary") or {}
            filled = {key: part for key, part in vocabulary.items() if part["words"]}
            if parts := [
                f"{part['accuracy']:.2f} on {part['words']:,} {key}" for key, part in filled.items()
            ]:
                notes.append(f"Word accuracy {_labels(report)} is {' and '.join(parts)} words.")
        yield markdown_table([f"{corpus}, {reports[0]['words']:,} words", *SCORES.values()], rows)
        yield " ".join(notes)


def _training(info: ModelInfo) -> Iterator[str]:
    training = info.training
    rows = [("Trained on", "; ".join(map(_origin, info.trained_on)) or "not recorded")]
    if "base" in training:
        rows.append(("Base model", training["base"] or "none: trained from scratch"))
    if "parameters" in training:
        rows.append(("Parameters", f"{training['parameters']:,}"))
    if "cpu_minutes" in training:
        rows.append(("Cost", f"{training['cpu_minutes']:.1f} CPU minutes"))
    if settings := training.get("settings"):
        rows.append(
            ("Settings", ", ".join(f"{key} {value}" for key, value in settings.items() if value is not None))
        )
    yield markdown_table(["", ""], rows)
    for origin in info.trained_on:
        if not origin.official:
            yield (
                f"The file behind {_origin(origin)} is a rebuilt one, not the benchmark's official file, "
                "so scores are not strictly comparable with published ones."
            )
    yield " ".join(training.get("notes", ()))


def _limits(info: ModelInfo) -> Iterator[str]:
    yield "It rewrites word by word and keeps the word order. It does not translate, or correct grammar."
    yield "It knows the spellings and transcription conventions of its training data, and does worse on others."
    if any(origin.corpus == "archimob" for origin in info.trained_on):
        rest = " Running text gets the usual words for its commonest own forms, and scoring keeps them."
        yield "ArchiMob's standard layer is close to Standard German, but not the same." + rest * bool(
            info.text_forms
        )
    if any(origin.config for origin in info.trained_on):
        yield "The configs of a benchmark corpus overlap, so score this model on its own config only."
    yield HOLDS_WORDS
    if info.method == "tagger" and info.labels.trained:
        yield "It also holds how often each speaker said each word."


def _credit(info: ModelInfo, corpora: Sequence[CorpusFacts]) -> Iterator[str]:
    if license_id := model_license(info):
        use = " It is for non-commercial use only." if "-nc" in license_id else ""
        title = LICENSE_NAMES.get(license_id, license_id)
        yield f"The model carries the licence of its training data, {title}.{use}"
        if len({corpus.license for corpus in corpora}) > 1:
            counts = " It holds counts of their words, and no running text." * (info.method != "seq2seq")
            yield f"That is the strictest of its sources' licences.{counts}"
    else:
        yield "No single licence is recorded for the training data. Its terms apply to this model too."
    credits = [f"{corpus.link(corpus.title)}, {corpus.license_name}: {corpus.credit}." for corpus in corpora]
    if any(corpus.name in CORPORA for corpus in corpora):
        credits.append(f"[The benchmark]({URL}): {CITATION}")
    for resource in info.training.get("resources", ()):
        credits.append(
            f"Outside resource: {resource['name']}, {resource.get('license') or 'under its own licence'}."
        )
    yield _bullets(credits)


def _origin(origin: Origin) -> str:
    return " ".join(filter(None, [origin.config or origin.name, origin.split]))


def _labels(report: dict[str, Any]) -> str:
    return "with labels" if report.get("labels") else "without labels"


def _figures(scores: dict[str, float | None]) -> list[str]:
    return ["" if scores.get(key) is None else f"{scores[key]:.2f}" for key in SCORES]


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    # Labels and file names are the user's text, and must not read as markup.
    plain = str.maketrans({"|": r"\|", "<": "&lt;", "\n": " "})
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.translate(plain) for cell in line) + " |" for line in lines)
