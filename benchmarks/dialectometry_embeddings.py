"""The tables of docs/embeddings.md: `python benchmarks/dialectometry_embeddings.py DATASET [SWISS_MODEL] [--write]`.

It takes about 30 CPU seconds. `--write` puts the tables into the page, and draws its picture again.
"""

import re
import sys
from pathlib import Path

from dialect_norm import Normalizer
from dialect_norm import dialectometry as dm
from dialect_norm.dialectometry.probing.embeddings import PARTS
from dialect_norm.dialectometry.reporting.charts import scatter

DOCS = Path(__file__).parents[1] / "docs"


def bundled(dataset: str) -> dict[str, list[str]]:
    vectors_rows = [
        "| Model | Part | Variance | Two speakers of one place | Any two | r with km | r with log km |",
        "|---|---|---|---|---|---|---|",
    ]
    effect_rows = [
        "| Model | Words | Changed | Mended | Broken | Commonest changes |",
        "|---|---|---|---|---|---|",
    ]
    for name, config in (("fin", "skn1a"), ("nor", "ndc1a")):
        model, corpus = Normalizer.from_pretrained(name), dm.read_speech(dataset, config=config, split="test")
        parts = {part: dm.label_embeddings(model, corpus, part=part) for part in PARTS}
        for part, vectors in parts.items():
            mates, anyone = dm.cluster(vectors, 8, rounds=0).place_mates()
            found, share = dm.geography(vectors), variance(vectors) / variance(parts["whole"])
            figures = (
                f"{share:.0%} | {mates:.1%} | {anyone:.1%} | {found.pearson:.2f} | {found.log_pearson:.2f}"
            )
            vectors_rows.append(f"| `{name}` | {part} | {figures} |")
        effects = dm.label_effects(model, corpus)
        gains = [change.gain for change in effects.changes]
        common = "; ".join(f"`{a}`: {b} → {c} ({n})" for a, b, c, n, *_ in effects.table().rows[:5])
        counts = f"{effects.words:,} | {len(gains):,} | {gains.count(1):,} | {gains.count(-1):,}"
        effect_rows.append(f"| `{name}` | {counts} | {common} |")
    return {"bundled": vectors_rows, "effects": effect_rows}


def swiss(dataset: str, folder: str, draw: bool) -> list[str]:
    rows = [
        "| Part | PC1, PC2 | Transcriber: all, PC1, PC2 | Beyond area | Area: all, PC1, PC2 | r with km |",
        "|---|---|---|---|---|---|",
    ]
    model, corpus = Normalizer.from_pretrained(folder), dm.read_speech(dataset, config="archimob-full")
    for part in PARTS:
        vectors = dm.label_embeddings(model, corpus, part=part)
        projection, found = dm.project(vectors), dm.geography(vectors)
        facts = {row["fact"]: row for row in dm.fact_effects(vectors, ["transcriber", "area"]).records()}
        scribe, area = (
            ", ".join(f"{facts[fact][n]:.2f}" for n in ("share", "pc1", "pc2"))
            for fact in ("transcriber", "area")
        )
        explained = ", ".join(f"{share:.0%}" for share in projection.explained[:2])
        beyond = facts["transcriber"]["beyond_area"]
        rows.append(f"| {part} | {explained} | {scribe} | {beyond:.2f} | {area} | {found.pearson:.2f} |")
        if draw and part == "whole":
            (DOCS / "images" / "embeddings-archimob.png").write_bytes(
                scatter(projection, "transcriber").render("png", 90)
            )
    return rows


def variance(vectors: dm.Vectors) -> float:
    return float(vectors.values.var(axis=0).sum())


def main(dataset: str, swiss_model: str | None = None, write: bool = False) -> None:
    tables = bundled(dataset) | ({"swiss": swiss(dataset, swiss_model, write)} if swiss_model else {})
    page = DOCS / "embeddings.md"
    for name, rows in tables.items():
        table = "\n".join(rows) + "\n"
        print(table)
        if write:
            before, after = re.split(
                rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", page.read_text("utf-8"), maxsplit=1
            )
            page.write_text(before + table + after, "utf-8")


if __name__ == "__main__":
    main(*(argument for argument in sys.argv[1:] if argument != "--write"), write="--write" in sys.argv)
