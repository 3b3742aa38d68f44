"""What `train --base` gains on a new location: `python benchmarks/adaptation.py MODEL DATASET CONFIG [SPLIT] [WORDS]`.

For each location of the split, the model is adapted on the first 1,000 tokens, and scored on the rest of that
location and on the other locations (at most WORDS words of each).
"""

import sys
from collections import defaultdict
from statistics import mean

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.formats import read_corpus
from dialect_norm.metrics.predictions import predict
from dialect_norm.training.tagger.train import train_tagger


def take(utterances: list[Utterance], words: int) -> tuple[list[Utterance], list[Utterance]]:
    for number, utterance in enumerate(utterances):
        if words <= 0:
            return utterances[:number], utterances[number:]
        words -= len(utterance.dialect)
    return utterances, []


def errors(normalizer: Normalizer, utterances: list[Utterance], labels: bool = False) -> int:
    forms = predict(normalizer, Corpus(utterances), labels=labels).forms
    return sum(
        form != right
        for utterance, row in zip(utterances, forms, strict=True)
        for form, (_, right) in zip(row, utterance.pairs(), strict=True)
    )


def main(model: str, dataset: str, config: str, split: str = "test", words: str = "1000000") -> None:
    base = Normalizer.from_pretrained(model)
    places = defaultdict(list)
    for utterance in read_corpus(dataset, config=config, split=split):
        if utterance.location:
            places[utterance.location].append(utterance)
    rests = {place: take(take(spoken, 1000)[1], int(words))[0] for place, spoken in places.items()}
    before = {place: errors(base, rest) for place, rest in rests.items()}
    print(
        "| Location | Accuracy before | Errors cut, no label | With its label | Cost elsewhere |\n|---|---|---|---|---|"
    )
    rows = []
    for place, rest in rests.items():
        adapted = Normalizer(train_tagger(Corpus(take(places[place], 1000)[0]), base=base.model))
        others = Corpus([utterance for other in rests if other != place for utterance in rests[other]])
        lost = errors(adapted, others.utterances) - (sum(before.values()) - before[place])
        cuts = [1 - errors(adapted, rest, labels) / before[place] for labels in (False, True)]
        rows.append([1 - before[place] / Corpus(rest).token_count, *cuts, lost / others.token_count])
        print(f"| {place} |", " | ".join(f"{100 * value:.2f}" for value in rows[-1]), "|", flush=True)
    print("| Mean |", " | ".join(f"{100 * mean(column):.2f}" for column in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
