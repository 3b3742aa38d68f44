"""What 500 answers by word gain: `python benchmarks/review.py DATASET MIRROR [SPLIT] [CASE ...]`.

Each case but the last is a variety that its model has never seen. About 12,000 words are normalized and reviewed,
with the corpus's own forms standing in for the person. The scores are on other words, which the sheet never showed.
MIRROR holds the repository coastalcph/histnorm. SPLIT is test, or validation to choose settings on.
"""

import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import accumulate, groupby, takewhile
from pathlib import Path

from dialect_norm import Annotator, Corpus, Normalizer, Utterance, read_corpus, train
from dialect_norm.formats import Source
from dialect_norm.formats.review_sheet.recasing import bare
from dialect_norm.formats.side_tables import read_word_list
from dialect_norm.formats.tables.files import write_table
from dialect_norm.review import apply_sheet, find_word_questions, write_sheet
from dialect_norm.review.occurrences import Occurrence, find_occurrences, transcripts_of, word_key
from dialect_norm.review.units import plain

WORDS, ROWS = 12_000, 500
AGREEING = 2 / 3  # of a row's occurrences must have one form, or the person marks it as depending on context
CASES = {
    "lia": ("nor", "lia"),
    "lia-apart": ("nor", "lia"),
    "bohoric": ("slv", "slovene/slovene-goo300k-bohoric"),
    "ridges": ("gsw", "german/german-ridges"),
    "gos": ("slv", "gos-rest"),
}


def first(utterances: list[Utterance], words: float) -> list[Utterance]:
    sizes = accumulate(len(utterance.dialect) for utterance in utterances)
    return utterances[: len(list(takewhile(lambda size: size <= words, sizes)))]


def parts(case: str, dataset: str, mirror: str, split: str) -> tuple[list[Utterance], list[Utterance]]:
    """The utterances to review, and those to score on.

    A config gives both from each place of the split: in turns from the same recordings, or apart from the two halves of
    the place's speech, which mostly have other speakers.
    """
    name = CASES[case][1]
    if "/" in name:
        stem = Path(mirror, "coastalcph/histnorm/datasets/historical", name)
        files = (f"{stem}.{part}.txt" for part in ("train", "test" if split == "test" else "dev"))
        reviewed, scored = (first(sentences(Path(file)), WORDS) for file in files)
        return reviewed, scored
    places = defaultdict(list)
    for utterance in read_corpus(dataset, config=name, split=split):
        places[utterance.location].append(utterance)
    halves = [
        (spoken[::2], spoken[1::2])
        if case != "lia-apart"
        else (spoken[: len(spoken) // 2], spoken[len(spoken) // 2 :])
        for spoken in places.values()
    ]
    reviewed, scored = ([u for two in halves for u in first(two[n], WORDS / len(places))] for n in (0, 1))
    return reviewed, scored


def sentences(path: Path) -> list[Utterance]:
    """A pair a line, in stretches that end at punctuation or after 30 words."""
    pairs = [line.partition("\t")[::2] for line in path.read_text("utf-8").splitlines()]
    runs = [list(run) for is_word, run in groupby(pairs, lambda pair: all(map(str.isalpha, pair))) if is_word]
    return [
        Utterance(*map(list, zip(*run[n : n + 30], strict=True)))
        for run in runs
        for n in range(0, len(run), 30)
    ]


def answered_sheet(folder: Path, model: str, reviewed: list[Utterance]) -> tuple[Path, Path]:
    """The sheet, and the transcript that it was made from."""
    raw, layered, sheet = folder / "raw.csv", folder / "layered.csv", folder / "sheet.csv"
    write_table(raw, ["utterance"], [[" ".join(utterance.dialect)] for utterance in reviewed])
    normalizer = Normalizer.from_pretrained(model)
    Annotator(normalizer).annotate(raw, layered)
    known = defaultdict(Counter)
    for word, right in right_forms(layered, reviewed):
        known[word.key][right] += 1
    questions = find_word_questions(layered, normalizer, limit=ROWS)
    for question in questions:
        forms = known[word_key(question.dialect, question.suggestion)]
        form, count = forms.most_common(1)[0]
        if count < AGREEING * forms.total():
            question.depends_on_context = True
        elif plain(form) == plain(question.suggestion):
            question.ok = True
        else:
            question.correction = form or "-"
    write_sheet(sheet, questions)
    return sheet, layered


def right_forms(layered: Path, reviewed: list[Utterance]) -> list[tuple[Occurrence, str]]:
    ((transcript, _, _),) = transcripts_of(Source(layered))
    found = []
    for words, utterance in zip(find_occurrences(transcript, {}), reviewed, strict=True):
        starts = list(accumulate((len(word) + 1 for word in utterance.dialect), initial=0))
        forms = list(zip(starts, utterance.standard or (), strict=False))
        found += [
            (w, bare(" ".join(f for start, f in forms if w.start <= start < w.end)).lower()) for w in words
        ]
    return found


def errors(normalizer: Normalizer, scored: list[Utterance]) -> float:
    """In percent of words, as running text with case folded."""
    answers = normalizer.stream_tokens(utterance.dialect for utterance in scored)
    forms = (token.standard for tokens in answers for token in tokens)
    pairs = list(zip(forms, (form for _, form in Corpus(scored).pairs()), strict=True))
    return 100 * sum(plain(form) != plain(right) for form, right in pairs) / len(pairs)


def layer_errors(layered: Path, reviewed: list[Utterance]) -> float:
    words = right_forms(layered, reviewed)
    return 100 * sum(plain(word.form) != plain(right) for word, right in words) / len(words)


def main(dataset: str, mirror: str, split: str = "test", *cases: str) -> None:
    print("| Case | Layer before | Layer after | Model before | As a word list | Trained | CPU seconds |")
    for case in cases or CASES:
        model, (reviewed, scored) = CASES[case][0], parts(case, dataset, mirror, split)
        with tempfile.TemporaryDirectory() as scratch:
            sheet, layered = answered_sheet(Path(scratch), model, reviewed)
            row = [layer_errors(layered, reviewed)]
            apply_sheet(sheet, layered)
            row += [layer_errors(layered, reviewed), errors(Normalizer.from_pretrained(model), scored)]
            row.append(errors(Normalizer.from_pretrained(model, word_list=read_word_list(sheet)), scored))
            started = time.process_time()
            train(sheet, Path(scratch, "model"), base=model)
            seconds = time.process_time() - started
            row += [errors(Normalizer.from_pretrained(Path(scratch, "model")), scored), seconds]
        print(f"| `{model}` on {case} |", " | ".join(f"{value:.2f}" for value in row), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
