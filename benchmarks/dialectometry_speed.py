"""CPU seconds of the analyses: `python benchmarks/dialectometry_speed.py DATASET [peers] [growth]`.

`peers` times all of NDC beside plain scikit-learn, and `growth` times SKN's test split beside ten times as much.
"""

import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import v_measure_score

from dialect_norm import Corpus
from dialect_norm import dialectometry as dm

LONG_WORD = 9  # letters


def timed(work: Callable[[], object]) -> tuple[float, object]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def analyses(k: int) -> dict[str, Callable[[dm.Survey], object]]:
    return {
        "Variants of d": lambda survey: dm.letter_variants(survey, "d").table(),
        "Discovery": dm.discover,
        "Clusters, with 100 resamples": lambda survey: dm.cluster(dm.profiles(survey), k).labels,
        "NMF on words": lambda survey: dm.fit_topics(survey, k).dominant,
        "NMF on 3-grams": lambda survey: dm.fit_topics(survey, k, items="3-grams").dominant,
        "LDA on words": lambda survey: dm.fit_topics(survey, k, "lda").dominant,
        "NMF on Morfessor pieces": lambda survey: dm.fit_topics(survey, k, items="morfessor").dominant,
        "Fitting the locator": dm.Locator,
    }


def peers(dataset: str) -> None:
    seconds, corpus = timed(lambda: dm.read_speech(dataset, config="ndc1a"))
    counting, survey = timed(lambda: dm.Survey.of(corpus))
    print(
        f"Reading {corpus.token_count:,} words: {seconds:.1f}. Counting them, which each row includes: {counting:.1f}."
    )
    texts = defaultdict(list)
    for utterance in corpus:
        texts[utterance.speaker] += utterance.dialect
    documents, areas = [" ".join(texts[name]) for name in survey.names], [site.area for site in survey.sites]
    trigrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3))
    plain = {
        "Clusters, with 100 resamples": lambda: fcluster(
            linkage(TfidfVectorizer().fit_transform(documents).toarray(), "ward"), 4, "maxclust"
        ),
        "NMF on words": lambda: (
            NMF(4, random_state=0).fit_transform(TfidfVectorizer().fit_transform(documents)).argmax(1)
        ),
        "NMF on 3-grams": lambda: (
            NMF(4, random_state=0).fit_transform(trigrams.fit_transform(documents)).argmax(1)
        ),
        "LDA on words": lambda: (
            LatentDirichletAllocation(4, random_state=0)
            .fit_transform(CountVectorizer().fit_transform(documents))
            .argmax(1)
        ),
    }
    everything = analyses(4) | {
        "Sweep of 80 topic models": dm.sweep_topics,
        "Report": lambda survey: written(lambda folder: dm.make_report(survey).write(folder / "report")),
    }
    print(
        "\n| Analysis | CPU s | Peer's CPU s | Ours to peer | V-measure | Peer's |\n|---|---|---|---|---|---|"
    )
    for name, analysis in everything.items():
        # A fresh survey has aligned nothing yet.
        seconds, groups = timed(lambda analysis=analysis: analysis(replace(survey)))
        row = f"| {name} | {seconds + counting:.1f} |"
        if name in plain:
            theirs, their_groups = timed(plain[name])
            scores = " | ".join(f"{v_measure_score(areas, found):.3f}" for found in (groups, their_groups))
            row += f" {theirs:.1f} | {(seconds + counting) / theirs:.2f} | {scores} |"
        print(row, flush=True)
    written(
        lambda folder: locating(
            dm.Survey.of(corpus, "location"), documents[0].split(), folder / "summary.json"
        )
    )


def locating(survey: dm.Survey, words: list[str], path: Path) -> None:
    dm.save_summary(survey, path)
    loading, locator = timed(lambda: dm.Locator.load(path))
    short, long = (
        timed(lambda n=n: [locator(" ".join(words[:n])) for _ in range(20)])[0] * 50 for n in (20, 500)
    )
    size = path.stat().st_size / 1e6
    print(
        f"\nSummary: {size:.1f} MB, loaded in {loading:.2f} s. 20 words take {short:.1f} ms, and 500 {long:.1f} ms."
    )


def written(write: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))


def tenfold(corpus: Corpus) -> Corpus:
    """Ten times the speakers, places and words. Each copy has its own long words, so the vocabulary grows too."""
    copies = []
    for n, letter in enumerate("hjklmnprst"):
        for u in corpus:
            if u.speaker:
                ends = [letter * (len(word) >= LONG_WORD) for word in u.dialect]
                dialect, standard = (
                    [w + end for w, end in zip(side, ends, strict=True)] for side in (u.dialect, u.standard)
                )
                place = {
                    "speaker": f"{u.speaker}{n}",
                    "location": f"{u.location}{n}",
                    "latitude": u.latitude + n / 20,
                }
                copies.append(replace(u, dialect=dialect, standard=standard, **place))
    return Corpus(copies)


def growth(dataset: str) -> None:
    corpus, columns = dm.read_speech(dataset, config="skn1a", split="test"), []
    for sized in (corpus, tenfold(corpus)):
        counting, survey = timed(lambda sized=sized: dm.Survey.of(sized))
        column = {"Counting": counting, "Aligning": timed(lambda survey=survey: survey.aligned)[0]}
        column |= {
            name: timed(lambda work=work, survey=survey: work(survey))[0]
            for name, work in analyses(8).items()
        }
        columns.append(column)
        print(
            f"{sized.token_count:,} words, {len(survey.sites):,} speakers, {len(survey.pairs):,} word pairs."
        )
    print("\n| Step | CPU s | Tenfold | Ratio |\n|---|---|---|---|")
    for name, seconds in columns[0].items():
        print(f"| {name} | {seconds:.1f} | {columns[1][name]:.1f} | {columns[1][name] / seconds:.1f} |")


def main(dataset: str, *parts: str) -> None:
    dm.Survey.of(dm.read_speech(dataset, config="gos1a", split="test")).aligned.find("a")  # loads the aligner
    for part in parts or ("peers", "growth"):
        {"peers": peers, "growth": growth}[part](dataset)
        print(f"Peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
