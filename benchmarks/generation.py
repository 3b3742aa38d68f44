"""CER of generated dialect at unseen places: `python benchmarks/generation.py DATASET CONFIG [SPLIT] [MODEL]`.

MODEL is one from `dialect-norm train DATASET --config CONFIG --reverse`.
"""

import sys
import time

from dialect_norm.formats import read_corpus
from dialect_norm.generation import Dialectalizer, RuleDialectalizer, learn_rules
from dialect_norm.generation.scoring import (
    System,
    generating,
    nearest_look_up,
    score_system,
    standard_text,
    within_reach,
)


def main(dataset: str, config: str, split: str = "test", model: str | None = None) -> None:
    train, whole = (read_corpus(dataset, config=config, split=name) for name in ("train", split))
    started = time.process_time()
    rules = learn_rules(train)
    print(f"Learning from {train.token_count:,} words: {time.process_time() - started:.0f} CPU s")
    scored = within_reach(whole, RuleDialectalizer(rules))
    places = {utterance.location for utterance in scored}
    seen = places & {utterance.location for utterance in train}
    print(
        f"Scored: {scored.token_count:,} of {whole.token_count:,} words, {len(places)} places, {len(seen)} in train"
    )
    systems: dict[str, System] = {
        "Leave as is": lambda utterances, _: list(map(standard_text, utterances)),
        "Look-up from the nearest training place": nearest_look_up(train, fall_back=False),
        "The same, then from all places": nearest_look_up(train, fall_back=True),
        "Rules without geography": generating(RuleDialectalizer(rules), geography=False),
        "Rules, from coordinates": generating(RuleDialectalizer(rules)),
    }
    if model:
        trained = Dialectalizer.from_pretrained(model)
        systems["Trained model without a label"] = generating(trained, geography=False)
        systems["Trained model, with the nearest place's label"] = generating(trained)
    print("\n| System | CER | Words a CPU second |\n|---|---|---|")
    for name, system in systems.items():
        started = time.process_time()
        rate = score_system(system, scored).value
        print(f"| {name} | {rate:.2f} | {scored.token_count / (time.process_time() - started):,.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
