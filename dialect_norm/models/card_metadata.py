"""The YAML at the head of a model's card, in the forms that the Hub accepts."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dialect_norm.core.catalog import CORPORA, URL
from dialect_norm.core.corpus import Origin
from dialect_norm.models.pipeline_files import TASK

BENCHMARK = URL.rpartition("/")[2]
DATASET_ID = re.compile(r"(?:[\w-]+/)?[\w.-]+", re.ASCII)
ISO_639 = re.compile(r"(?!q[a-t][a-z])[a-z]{2,3}")  # qaa to qtz are for private use


def language_fields(tags: Iterable[str]) -> dict[str, list[str]]:
    """`language` takes ISO 639 codes alone, so de-CH is `de` there, and whole in `language_bcp47`."""
    import langcodes

    codes, whole = [], []
    for tag in filter(langcodes.tag_is_valid, tags):
        code = tag if ISO_639.fullmatch(tag) else langcodes.Language.get(tag).language
        if code and code != "und" and ISO_639.fullmatch(code):
            codes.append(code)
        if not tag.isalpha():
            whole.append(langcodes.standardize_tag(tag))
    fields = {"language": codes, "language_bcp47": whole}
    return {key: list(dict.fromkeys(values)) for key, values in fields.items() if values}


def model_index(
    name: str, reports: Sequence[dict[str, Any]], titles: Mapping[str, str]
) -> list[dict[str, Any]]:
    """One result for each split, as the Hub tells results apart by dataset, config and split."""
    metrics: dict[Origin, list[dict[str, Any]]] = {}
    for report in reports:
        labelled = ", with labels" if report.get("labels") else ""
        metrics.setdefault(Origin(**report["corpus"]), []).extend(
            {"type": key, "name": title + labelled, "value": round(report["scores"][key], 2)}
            for key, title in titles.items()
            if report["scores"].get(key) is not None
        )
    results = [
        {"task": {"type": TASK, "name": "Dialect normalization"}, "dataset": _dataset(origin), "metrics": own}
        for origin, own in metrics.items()
        if own
    ]
    return [{"name": name, "results": results}] if results else []


def _dataset(origin: Origin) -> dict[str, str]:
    name = BENCHMARK if origin.corpus in CORPORA else origin.corpus or origin.name
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    fields = {
        "type": re.sub(r"[^\w.]+", "-", plain).strip("-.") or "corpus",
        "name": origin.config or origin.name,
        "config": origin.config,
        "split": origin.split,
    }
    return {key: value for key, value in fields.items() if value}
