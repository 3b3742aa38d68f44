"""The dataset's card, written from what a build measured."""

import hashlib
import re
from pathlib import Path

import yaml

from dialect_norm.core.catalog import ALL_CORPORA, ARCHIMOB_FULL, CITATION, OUTSIDE, URL, CorpusFacts
from dialect_norm.formats.dataset import FORMAT_VERSION, ConfigInfo, split_path

TEMPLATE = Path(__file__).with_name("card_template.md")
TITLE = "Dialect-to-standard normalization benchmark, with speakers and places"
FULL_NOTE = f"""\
`{ARCHIMOB_FULL}` is not part of the official benchmark. It holds all that the informants of the ArchiMob
interviews say, in order, as one split. It contains the benchmark's test utterances, and most of its standard
layer comes from a model that had seen them (see `manual_normalization`). Use it for dialectometry, and never
to train a model that is scored on the benchmark."""

OUTSIDE_NOTE = """\
The configs without a cut and a fold are the outside track, which is no part of the official benchmark. Speech is split
by place or recording, and its coordinates are null unless NDC's speaker table or GeoNames decides them. The standard
forms of written dialect are **model-labelled**, with no check by a speaker, and the `everyday` sentences are
model-written too. In standard text, both layers are the same. Where a config has the columns `text` and `answers`, they
hold the sentence as it was written and, as JSON, each word's start, end and right forms."""


def dataset_card(configs: dict[str, ConfigInfo]) -> str:
    """The README of a dataset that holds these configs."""
    corpora = [ALL_CORPORA[name] for name in dict.fromkeys(info.corpus for info in configs.values())]
    card = TEMPLATE.read_text("utf-8").format(
        front_matter=_front_matter(configs, corpora),
        title=TITLE,
        url=URL,
        format_version=FORMAT_VERSION,
        example=next(iter(configs)),
        unofficial=_unofficial_note(configs),
        corpora="\n".join(map(_corpus_row, corpora)),
        sizes=_size_rows(configs),
        full_note=FULL_NOTE if ARCHIMOB_FULL in configs else "",
        outside_note=OUTSIDE_NOTE if configs.keys() & OUTSIDE.keys() else "",
        order_note=_order_note(configs),
        citation=CITATION,
    )
    return re.sub(r"\n{3,}", "\n\n", card)


def summary(configs: dict[str, ConfigInfo]) -> str:
    """What a build wrote, and whatever in it is not as it should be."""
    splits = [split for info in configs.values() for split in info.splits.values()]
    utterances, undecided = sum(s.utterances for s in splits), sum(s.undecided for s in splits)
    names = ", ".join(configs) if len(configs) < 6 else f"{len(configs)} configs"
    lines = [f"Wrote {names}: {utterances:,} utterances, {undecided:,} of them with an undecided speaker."]
    if unofficial := _unofficial_files(configs):
        lines.append(f"Unofficial source files: {len(unofficial)}. README.md names them.")
    return "\n".join([*lines, _order_note(configs)]).strip()


def _front_matter(configs: dict[str, ConfigInfo], corpora: list[CorpusFacts]) -> str:
    entries = []
    for name, info in configs.items():
        digest = hashlib.sha256("".join(split.checksum for split in info.splits.values()).encode())
        entries.append(
            {
                "config_name": name,
                # `datasets` keys its cache on this entry and not on the data, and would serve old rows.
                "description": f"build {digest.hexdigest()[:12]}",
                "data_files": [{"split": split, "path": split_path(name, split)} for split in info.splits],
            }
        )
    metadata = {
        "pretty_name": TITLE,
        "language": list(dict.fromkeys(corpus.language for corpus in corpora)),
        "license": sorted({corpus.license for corpus in corpora}),
        "task_categories": ["translation"],
        "tags": ["dialect", "text-normalization", "dialectology", "dialect-norm"],
        "configs": entries,
    }
    return yaml.safe_dump(metadata, sort_keys=False, default_flow_style=None, width=120)


def _corpus_row(corpus: CorpusFacts) -> str:
    terms = corpus.license_name + (", **non-commercial**" if corpus.non_commercial else "")
    return f"| {corpus.title} | {corpus.language_name} | {terms} | {corpus.link(corpus.credit)} |"


def _size_rows(configs: dict[str, ConfigInfo]) -> str:
    return "\n".join(
        f"| {name} | {split}{'' if size.official else ' (unofficial)'} | {size.utterances:,} "
        f"| {size.tokens:,} | {size.speakers} | {size.undecided:,} |"
        for name, info in configs.items()
        for split, size in info.splits.items()
    )


def _unofficial_files(configs: dict[str, ConfigInfo]) -> list[str]:
    return sorted({name for info in configs.values() for name in info.unofficial_files})


def _unofficial_note(configs: dict[str, ConfigInfo]) -> str:
    if not (names := _unofficial_files(configs)):
        return "Every source file matched its pinned checksum."
    return (
        "## Unofficial files\n\n"
        "**This dataset was built with `--allow-unofficial`.** The source files below differ from their\n"
        "pinned checksums. Results that rest on them are not comparable with published ones.\n\n"
    ) + "\n".join(f"- `{name}`" for name in names)


def _order_note(configs: dict[str, ConfigInfo]) -> str:
    names = [
        f"{name} {split}"
        for name, info in configs.items()
        for split, size in info.splits.items()
        if not size.order_recovered
    ]
    if not names:
        return ""
    return (
        f"Undoing the shuffle did not sort these splits by speaker: {', '.join(names)}. In them, an "
        "utterance has a speaker only if its words match one speaker alone."
    )
