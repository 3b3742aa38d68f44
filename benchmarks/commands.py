"""What each command costs, and how that grows: `python benchmarks/commands.py DATASET [ROW...]`.

Each command runs as a user starts it, in a process of its own, on about 10,000 words and on ten times as many. The
text is whole speakers of `ndc1a`'s test split, so the speakers and places grow with the words.
"""

import os
import random
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from formats import eaf

from dialect_norm import Utterance, model_path
from dialect_norm.formats import read_corpus
from dialect_norm.formats.tables.files import write_table

SIZES = (10_000, 100_000)
CORPUS = "corpus.csv --speakers speakers.csv"
COMMANDS = {
    "normalize .txt": "normalize dialect.txt --model nor -o out.txt",
    "normalize one line": "normalize line.txt --model nor -o out-line.txt",
    "normalize .eaf": "normalize dialect.eaf --model nor -o out.eaf",
    "normalize .csv": "normalize dialect.csv --model nor -o out.csv",
    "review": "review dialect.csv --model nor -o sheet.xlsx",
    "review --by-word": "review dialect.csv --model nor --by-word --limit 500 -o words.xlsx",
    "review --apply": "review layered.csv --apply answered.xlsx",
    "search": "search ikke corpus.csv -o hits.csv",
    "prepare": "prepare dialect.txt standard.txt -o pairs.csv",
    "evaluate": "evaluate corpus.csv --model nor",
    "align": "align corpus.csv -o links.txt",
    "variants": f"variants {CORPUS} --standard kk -o kk.csv -o kk.html",
    "topics": f"topics {CORPUS} -o topics.csv",
    "clusters": f"clusters {CORPUS} -k 4 -o clusters.csv",
    "locate": f"locate {CORPUS} --text 'e veit ikkje'",
    "report": f"report {CORPUS} -o report",
    "rules": f"rules {CORPUS} -o my.rules",
    "dialectalize": "dialectalize standard.txt --model nor --coordinates 60.6,8.6 -o generated.txt",
    "lexicon dialects": f"lexicon dialects {CORPUS} -o words.csv",
}
PIPELINE = """
import sys
from transformers import pipeline
normalize = pipeline("text2text-generation", model=sys.argv[1], trust_remote_code=True)
normalize(open("dialect.txt", encoding="utf-8").read().splitlines())
"""
PYTHON = """
from dialect_norm import Normalizer
Normalizer.from_pretrained("nor")(open("dialect.txt", encoding="utf-8").read().splitlines())
"""
ANSWERING = """
from dialect_norm import Annotator, Normalizer, review
normalizer = Normalizer.from_pretrained("nor")
Annotator(normalizer).annotate("dialect.csv", "layered.csv")
questions = review.find_word_questions("layered.csv", normalizer, limit=500)
for question in questions:
    question.correction = question.dialect
review.write_sheet("answered.xlsx", questions)
"""
ROWS = {name: ["-m", "dialect_norm", *shlex.split(command)] for name, command in COMMANDS.items()}
ROWS["Normalizer"] = ["-c", PYTHON]
ROWS["pipeline"] = ["-c", PIPELINE, str(model_path("nor"))]


def write_inputs(folder: Path, speakers: list[list[Utterance]], words: int) -> None:
    taken: list[Utterance] = []
    for utterances in speakers:
        if sum(len(utterance.dialect) for utterance in taken) < words:
            taken += utterances
    rows = [[u.speaker, " ".join(u.dialect), " ".join(filter(None, u.standard or ()))] for u in taken]
    places = {u.speaker: [u.speaker, u.location, u.dialect_area, u.latitude, u.longitude] for u in taken}
    write_table(folder / "corpus.csv", ["speaker", "dialect", "standard"], rows)
    write_table(folder / "dialect.csv", ["speaker", "text"], [row[:2] for row in rows])
    write_table(
        folder / "speakers.csv", ["speaker", "location", "area", "latitude", "longitude"], [*places.values()]
    )
    (folder / "dialect.txt").write_text("".join(f"{row[1]}\n" for row in rows), "utf-8")
    (folder / "line.txt").write_text(" ".join(row[1] for row in rows), "utf-8")
    (folder / "standard.txt").write_text("".join(f"{row[2]}\n" for row in rows), "utf-8")
    (folder / "dialect.eaf").write_text(eaf([utterance.dialect for utterance in taken]), "utf-8")
    print(f"{sum(len(u.dialect) for u in taken):,} words of {len(places)} speakers")


def measure(arguments: list[str], folder: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes, with one thread."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=environment, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def shuffled_speakers(dataset: str) -> list[list[Utterance]]:
    speakers = defaultdict(list)
    for utterance in read_corpus(dataset, config="ndc1a", split="test"):
        if utterance.speaker:
            speakers[utterance.speaker].append(utterance)
    return random.Random(0).sample(list(speakers.values()), len(speakers))


def main(dataset: str, *names: str) -> None:
    speakers = shuffled_speakers(dataset)
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        for folder, words in zip((small, large), SIZES, strict=True):
            write_inputs(Path(folder), speakers, words)
        print("| Command | 10,000 words | 100,000 words | Growth | Peak MB at 100,000 |\n" + "|---" * 5 + "|")
        for name in names or ROWS:
            for folder in (small, large) if name == "review --apply" else ():
                measure(["-c", ANSWERING], Path(folder))
            (usual, _), (tenfold, memory) = (measure(ROWS[name], Path(folder)) for folder in (small, large))
            print(
                f"| {name} | {usual:.1f} | {tenfold:.1f} | {tenfold / usual:.1f} | {memory:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
