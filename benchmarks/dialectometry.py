"""The figures and pictures of the dialectometry pages: `python benchmarks/dialectometry.py DATASET [PICTURES]`.

The atlas is read from DIALECT_NORM_SOURCES, if that is set. It takes about two CPU minutes.
"""

import io
import os
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from dialect_norm import dialectometry as dm
from dialect_norm.dialectometry.counts.sites import places_of
from dialect_norm.dialectometry.reporting.charts import dendrogram
from dialect_norm.maps import Map, coordinates, distances, read_atlas, to_png

AREAS = {"skn": 8, "ndc": 4, "arc": 10}
SWISS = (("ll", "u"), ("au", "ui"), ("nn", "n"), ("ck", "gg"))
ATLAS = "yvesscherrer/geolinguistik/handson/data"


def survey(dataset: str, config: str, split: str | None = None, by: str = "speaker") -> dm.Survey:
    return dm.Survey.of(dm.read_speech(dataset, config=config, split=split), by)


def variants(swiss: dm.Survey, finnish: dm.Survey) -> None:
    ck = dm.letter_variants(swiss, "ck")
    print(
        f"p(gg | ck) in 1048: {ck.probability('1048', 'gg'):.3f}, p(k | ck) in 1244: {ck.probability('1244', 'k'):.3f}"
    )
    for corpus, wanted in ((swiss, SWISS), (finnish, [("d", variant) for variant in "∅lr"])):
        table = dm.discover(corpus, 100).table()
        print(table._replace(rows=[row for row in table.rows if (row[1], row[3]) in wanted]))


def clusters(dataset: str, wholes: dict[str, dm.Survey]) -> None:
    print("\n| Corpus | On | V-measure | Adjusted Rand |\n|---|---|---|---|")
    for config, whole in wholes.items():
        k, profiles = AREAS[config[:3]], dm.profiles(whole)
        bases = [profiles, dm.profiles(whole, "words"), dm.fit_topics(whole, 10).vectors()]
        for vectors in bases:
            found = dm.cluster(vectors, k, rounds=0).agreement()
            print(f"| {config} | {vectors.name} | {found.v_measure:.3f} | {found.adjusted_rand:.3f} |")
        for method in ("nmf", "lda"):
            found = dm.fit_topics(whole, k, method).agreement()
            print(
                f"| {config} | dominant {method} topic | {found.v_measure:.3f} | {found.adjusted_rand:.3f} |"
            )
        scores = [
            dm.cluster(without_a_tenth(profiles, seed), k, 0).agreement().v_measure for seed in range(50)
        ]
        print(
            f"| {config} | a tenth of the places left out | {np.mean(scores):.3f} ± {np.std(scores):.3f} | |"
        )
        print(f"| {config} | best silhouette at k = {dm.cluster(profiles, rounds=0).k} | | |")
    for config in ("skn1a", "skn2a", "skn3a", "ndc1a", "ndc2a", "ndc3a"):
        found = dm.cluster(dm.profiles(survey(dataset, config, "train")), AREAS[config[:3]], 0).agreement()
        print(f"| {config} train | correspondences | {found.v_measure:.3f} | {found.adjusted_rand:.3f} |")


def without_a_tenth(vectors: dm.Vectors, seed: int) -> dm.Vectors:
    places = sorted({site.location for site in vectors.sites})
    gone = np.random.default_rng(seed).choice(places, len(places) // 10, replace=False)
    rows = [n for n, site in enumerate(vectors.sites) if site.location not in gone]
    return dm.Vectors(vectors.name, vectors.by, [vectors.sites[n] for n in rows], vectors.values[rows])


def lia(dataset: str, ndc: dm.Survey) -> None:
    """LIA names no areas, so a place with coordinates takes that of the nearest place of NDC."""
    print("\n| LIA by | On | Agreement at k = 4 | Best silhouette at |\n|---|---|---|---|")
    speech = dm.read_speech(dataset, config="lia")
    for by in ("speaker", "location"):
        whole = dm.Survey.of(speech, by)
        away = distances(*(coordinates(places_of(one.sites)) for one in (whole, ndc)))
        sites = [
            replace(site, facts=site.facts | {"area": ndc.sites[row.argmin()].area}) if site.located else site
            for site, row in zip(whole.sites, away, strict=True)
        ]
        whole = replace(whole, sites=sites)
        for vectors in (dm.profiles(whole), dm.profiles(whole, "words"), dm.fit_topics(whole, 10).vectors()):
            found = dm.cluster(vectors, 4, rounds=0).agreement()
            print(f"| {by} | {vectors.name} | {found} | {dm.cluster(vectors, rounds=0).k} |")


def thin_speakers(whole: dm.Survey, k: int) -> None:
    """How often a speaker who is cut down to a random few words stays with their cluster."""
    before, chance = np.array(dm.cluster(dm.profiles(whole), k, 0).labels), np.random.default_rng(1)
    for words in (25, 50, 100, 200, 400):
        stayed = []
        for _ in range(4):
            counts, cut = whole.counts.copy(), chance.random(len(before)) < 0.1
            for row in np.flatnonzero(cut):
                own = counts.data[counts.indptr[row] : counts.indptr[row + 1]]
                own[:] = chance.multivariate_hypergeometric(own, min(words, own.sum()))
            thinned = replace(whole, counts=counts, links=whole.aligned)
            after = np.array(dm.cluster(dm.profiles(thinned), k, 0).labels)
            stayed += [
                np.bincount(after[~cut & (before == before[n])]).argmax() == after[n]
                for n in np.flatnonzero(cut)
            ]
        print(f"{whole.origin.name}, {words} words: {np.mean(stayed):.0%} of {len(stayed)} stay")


def locating(dataset: str) -> None:
    print(
        "\n| Config | Words | Passages | Right area | Right place | First passages |\n|---|---|---|---|---|---|"
    )
    for config in ("skn2a", "ndc2a"):
        locator, spoken = dm.Locator(survey(dataset, config, "train", "location")), defaultdict(list)
        for utterance in dm.read_speech(dataset, config=config, split="test"):
            if utterance.speaker:
                spoken[utterance.speaker, utterance.location, utterance.dialect_area] += utterance.dialect
        for size in (20, 100, 500):
            hits = []
            for (_, location, area), words in spoken.items():
                for start in range(0, len(words) - size + 1, max(size, 100)):
                    found = locator(words[start : start + size])
                    hits.append((found.area == area, found.sites[0].name == location, start == 0))
            area_right, place_right, first = np.array(hits).T
            shares = f"{area_right.mean():.1%} | {place_right.mean():.1%}"
            print(
                f"| {config} | {size} | {len(hits):,} | {shares} | {area_right[first].sum()} of {first.sum()} |"
            )


def atlas(swiss: dm.Survey) -> dict[str, Map]:
    folder = Path(os.environ.get("DIALECT_NORM_SOURCES", ""), ATLAS)
    if not folder.is_dir():
        return {}
    sds = read_atlas(folder / "4168_nicht_mehr_categ.txt", folder / "sds-ortsnetz.txt")
    compared = dm.compare_with_atlas(dm.word_variants(swiss, "nicht mehr"), sds)
    totals = compared.table().only("variant", "atlas_variant", "total").rows
    agreeing = [ours == theirs for ours, theirs, total in totals if total >= 10]
    print(f"{compared} Of the {len(agreeing)} with ten occurrences or more, {sum(agreeing)} agree.")
    return {"atlas-nicht-mehr": compared.map()}


def save(png: bytes, path: Path) -> None:
    """With a palette, which keeps the repository small."""
    Image.open(io.BytesIO(png)).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        path, optimize=True
    )


def main(dataset: str, pictures: str | None = None) -> None:
    wholes = {config: survey(dataset, config) for config in ("skn1a", "ndc1a", "archimob-full")}
    finnish, norwegian, swiss = wholes.values()
    variants(swiss, finnish)
    maps = atlas(swiss)
    clusters(dataset, wholes)
    lia(dataset, norwegian)
    thin_speakers(norwegian, 4)
    locating(dataset)
    if pictures:
        for letters, variant in SWISS:
            found = dm.letter_variants(swiss, letters, "V_V" * (letters == "nn"))
            maps[f"variants-{letters}"] = replace(found.map(variant), names=False)
        found = dm.cluster(dm.profiles(finnish), 8)
        maps |= {"variants-d": dm.letter_variants(finnish, "d").map(), "clusters-skn": found.map()}
        maps["topics-ndc"] = dm.fit_topics(survey(dataset, "ndc1a", by="location"), 6).map()
        for name, drawn in maps.items():
            save(to_png(drawn, dpi=96), Path(pictures, f"{name}.png"))
        save(dendrogram(found).render("png", 72), Path(pictures, "dendrogram-skn.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
