"""One model for many dialects, or one for each: `python benchmarks/many_dialects.py CODET_ITALIAN OUT [ROW ...]`.

CODET_ITALIAN is the folder `Italian` of github.com/mahfuzibnalam/dialect_mt. Each row's answers are kept in OUT,
so a second start runs only what is missing. With ROWs, it runs only those whose names hold one of them.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import torch

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.alignment.words import align_words
from dialect_norm.core.files import atomic_file
from dialect_norm.core.folding import fold
from dialect_norm.metrics.char_bleu import CharBLEU
from dialect_norm.metrics.predictions import predict
from dialect_norm.models.base import WordModel
from dialect_norm.models.baselines import MostFrequent
from dialect_norm.text.words import split_words
from dialect_norm.training.csmt import train_csmt
from dialect_norm.training.seq2seq.train import train_seq2seq
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings
from dialect_norm.training.tagger.train import train_tagger

LOCALITIES, FEW, FEWEST_ANSWERS = 48, 3, 100
TINY = {"width": 64, "feed_forward": 128, "encoder_layers": 2, "decoder_layers": 1, "batch_tokens": 768}

Train = Callable[[Corpus, Corpus], WordModel]


def seq2seq(context: str, labels: bool, epochs: int, train: Corpus, dev: Corpus) -> WordModel:
    settings = Seq2SeqSettings(
        context,
        labels=labels,
        label_dropout=0,
        downsample=0,
        epochs=epochs,
        dropout=0,
        weight_decay=0.1,
        **TINY,
    )
    return train_seq2seq(train, Corpus([]), settings)


# How to train, on how many localities one by one (0 for a joint model), and whether to tell it the locality.
ROWS: dict[str, tuple[Train, int, bool]] = {
    "most frequent replacement, joint": (lambda train, dev: MostFrequent.fit(train), 0, False),
    "seq2seq per dialect, fixed order": (partial(seq2seq, "word", False, 40), FEW, False),
    "seq2seq joint, by sentence": (partial(seq2seq, "sentence", False, 8), 0, False),
    "seq2seq joint with labels, by sentence": (partial(seq2seq, "sentence", True, 8), 0, True),
    "seq2seq joint, fixed order": (partial(seq2seq, "word", False, 8), 0, False),
    "seq2seq joint with labels, fixed order": (partial(seq2seq, "word", True, 8), 0, True),
    "csmt per dialect": (partial(train_csmt, language="it"), LOCALITIES, False),
    "csmt joint": (partial(train_csmt, language="it"), 0, False),
    "default joint with labels": (lambda train, dev: train_tagger(train, language="it"), 0, True),
}


def read_splits(folder: Path) -> tuple[list[str], list[Corpus]]:
    """The localities, and train, dev and test. All answers to a prompt are in one of them."""

    def read(path: Path) -> list[list[str]]:
        lines = path.read_text(encoding="utf-8").split("\n")
        # A slash parts several answers, or several wordings of a part of one.
        return [[] if "/" in line else [*map(fold, split_words(line, speaker=False))] for line in lines]

    prompts = [" ".join(words) for words in read(folder / "Standard.ita")]
    answers = {}
    for path in sorted(set(folder.glob("*.ita")) - {folder / "Standard.ita"}):
        pairs = [pair for pair in zip(read(path), prompts, strict=True) if all(pair)]
        if len(pairs) >= FEWEST_ANSWERS:
            answers.setdefault(path.stem.rstrip("0123456789_"), pairs)  # a locality's first informant
    places = Random(0).sample(sorted(answers), LOCALITIES)
    turns = {
        prompt: n % 10 for n, prompt in enumerate(Random(0).sample(sorted(set(prompts)), len(set(prompts))))
    }
    splits = []
    for wanted in (range(8), [8], [9]):
        rows = [(place, *pair) for place in places for pair in answers[place] if turns[pair[1]] in wanted]
        locations, words, sentences = zip(*rows, strict=True)
        aligned = zip(words, align_words(words, sentences, learn=True), locations, strict=True)
        splits.append(
            Corpus([Utterance(dialect, forms, location=place) for dialect, forms, place in aligned])
        )
    return places, splits


def run_row(name: str, places: list[str], splits: list[Corpus]) -> dict:
    train, separately, labels = ROWS[name]
    sentences, seconds = {}, 0.0
    for group in [[place] for place in places[:separately]] or [places]:
        own_train, dev, test = (Corpus([u for u in split if u.location in group]) for split in splits)
        started = time.process_time()
        model = train(own_train, dev)
        seconds += time.process_time() - started
        for utterance, forms in zip(test, predict(Normalizer(model), test, labels=labels).forms, strict=True):
            sentences.setdefault(utterance.location, []).append(" ".join(forms))
    return {"sentences": sentences, "cpu_minutes": seconds / 60}


def cell(sentences: dict[str, list[str]], places: list[str], test: Corpus) -> str:
    if not sentences.keys() >= set(places):
        return ""
    references = [" ".join(u.standard) for place in places for u in test if u.location == place]
    score = CharBLEU().corpus_score([s for place in places for s in sentences[place]], references)
    return f"{score.value:.1f}"


def main(folder: str, out: str, *only: str) -> None:
    torch.set_num_threads(1)
    places, splits = read_splits(Path(folder))
    for name, split in zip(("train", "dev", "test"), splits, strict=True):
        prompts = len({" ".join(" ".join(u.standard).split()) for u in split})
        print(f"{name}: {prompts} prompts, {len(split):,} sentences, {split.token_count:,} words")
    test = splits[2]
    unchanged = {place: [" ".join(u.dialect) for u in test if u.location == place] for place in places}
    print(f"| | All {LOCALITIES} | {', '.join(places[:FEW])} | CPU minutes |\n|---|---|---|---|")
    print(f"| unchanged input | {cell(unchanged, places, test)} | {cell(unchanged, places[:FEW], test)} | |")
    Path(out).mkdir(parents=True, exist_ok=True)
    for name in ROWS:
        path = Path(out) / f"{name.replace(',', '').replace(' ', '-')}.json"
        if not path.exists() and (not only or any(part in name for part in only)):
            row = run_row(name, places, splits)
            with atomic_file(path) as scratch:
                scratch.write_text(json.dumps(row), encoding="utf-8")
        if path.exists():
            row = json.loads(path.read_bytes())
            cells = [cell(row["sentences"], group, test) for group in (places, places[:FEW])]
            print(f"| {name} | {' | '.join(cells)} | {row['cpu_minutes']:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
