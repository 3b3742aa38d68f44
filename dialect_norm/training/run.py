"""Running a recipe: read, train, score, save."""

import shutil
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_folder_writable
from dialect_norm.core.progress import notice
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.formats.reading import splits_of
from dialect_norm.metrics import Report, score_normalizer
from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import INFO_FILE, ModelInfo
from dialect_norm.models.leakage import check_held_out, fingerprint
from dialect_norm.normalizer import Normalizer
from dialect_norm.review.confirmed import read_confirmed
from dialect_norm.training.generating import add_generated, check_direction, record_reversal, turned_round
from dialect_norm.training.methods import TRAINERS, Job, check_method
from dialect_norm.training.preparation.holdout import hold_out
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.sources import read_sources

DEV_SHARE, DEV_WORDS = 0.1, 10_000
FEWEST_SCORED = 20  # words; a score from fewer says nothing
ANSWERS_SHARE, FEWEST_ANSWERS = 0.2, 10  # the same for a review's answers, which are few and hard


def train(
    corpus: str | Path,
    out: str | Path,
    *,
    options: ReadOptions | None = None,
    overwrite: bool = False,
    **recipe: Any,
) -> list[Report]:
    """Train a model into `out`, and give its scores on dev. The other keywords are the keys of a `Recipe`."""
    given = {"corpus": str(corpus), "out": str(out), **recipe}
    return run_recipe(Recipe.read(None, given), options, overwrite=overwrite)


def run_recipe(
    recipe: Recipe,
    options: ReadOptions | None = None,
    run: RunSettings | None = None,
    overwrite: bool = False,
) -> list[Report]:
    """Train and save a model, and give its scores on dev. A run that was killed resumes when it is started again."""
    settings, out, options = recipe.method_settings(), Path(recipe.out), options or ReadOptions()
    check_folder_writable(out, overwrite, INFO_FILE)
    check_method(recipe, settings)
    check_direction(recipe)
    own_checkpoints = out.resolve().with_name(f"{out.resolve().name}.checkpoints")
    run = run or RunSettings()
    run = replace(run, checkpoints=run.checkpoints or own_checkpoints)
    trains, devs = zip(*(_read(recipe, config, options) for config in recipe.configs), strict=True)
    if recipe.reverse:
        trains, devs = turned_round(trains), turned_round(devs)
    job = Job(
        recipe,
        settings,
        Corpus.joined(trains),
        devs,
        not any(devs),
        run,
        read_sources(recipe, options, sum(c.token_count for c in trains)),
    )
    for source, dev in product(job.sources, filter(None, devs)):
        check_held_out(dev, "the new model", [source.corpus.origin], [fingerprint(source.corpus)])
    for utterance in job.train if recipe.label_by == "location" else ():
        utterance.speaker = None if utterance.location else utterance.speaker
    if job.held_out:
        is_review = all(utterance.asked for utterance in job.train)
        share, fewest = (ANSWERS_SHARE, FEWEST_ANSWERS) if is_review else (DEV_SHARE, FEWEST_SCORED)
        kept, dev = hold_out(job.train, share, DEV_WORDS)
        if dev.token_count >= fewest:
            name = f"held-out answers of {dev.origin.name}" if is_review else dev.origin.name
            job.train, job.devs = (
                kept,
                [replace(dev, origin=replace(dev.origin, name=name, split="held out"))],
            )

    real = job.train
    generated = add_generated(job, options.encoding) if recipe.generate else None
    trained = TRAINERS[recipe.method](job)
    model = trained.model
    place = len(model.info.trained_on) - 1 - model.info.trained_on[::-1].index(job.train.origin)
    model.info.trained_on[place : place + 1] = [corpus.origin for corpus in trains]
    normalizer = Normalizer(model, name=out.resolve().name)
    before = (
        Normalizer(trained.base, name=f"before: {Path(recipe.base or '').name}") if trained.base else None
    )
    seen = trains if len(job.devs) > 1 else [real]
    reports = [
        score_normalizer(
            normalizer,
            dev,
            train,
            labels=recipe.reverse and any(map(model.info.labels.closest, dev)),
            allow_seen=True,
            other=before,
        )
        for dev, train in zip(job.devs, seen, strict=True)
        if dev
    ]
    if job.held_out and reports and trained.add_held_out:
        model = _described_as(trained.add_held_out(job.devs[0]), model.info)
    if generated:
        generated.record(model.info)
    if recipe.reverse:
        record_reversal(model.info, Corpus.joined(trains))
    model.info.scores = [report.to_dict(breakdown=False) for report in reports]

    from dialect_norm.training.loop.machine import start_accelerator

    accelerator = start_accelerator(run)
    accelerator.wait_for_everyone()
    if not accelerator.is_main_process:
        return []
    Normalizer(model).save_pretrained(out, overwrite)
    if run.checkpoints == own_checkpoints:
        shutil.rmtree(own_checkpoints, ignore_errors=True)
    unscored = "" if reports else " The corpus is too small to spare a part for a score."
    notice(f"Saved the model in {out}.{unscored}")
    return reports


def _read(recipe: Recipe, config: str | None, options: ReadOptions) -> tuple[Corpus, Corpus]:
    """The train corpus, and the dev corpus, which is empty if there is none."""
    read = read_corpus if recipe.whole_layer else partial(read_confirmed, base=recipe.base)
    train = read(recipe.corpus, options, config=config, split="train")
    if not train.token_count:
        raise DialectNormError(f"{recipe.corpus}: no words with a standard form to train on.")
    if recipe.dev:
        dev = read_corpus(recipe.dev, options, config=config, split="validation")
        check_held_out(dev, "the new model", [train.origin], [fingerprint(train)])
        return train, dev
    if "validation" in splits_of(recipe.corpus, options, config):
        return train, read_corpus(recipe.corpus, options, config=config, split="validation")
    return train, Corpus([])


def _described_as(whole: WordModel, scored: ModelInfo) -> WordModel:
    """A model that has also taken in the held-out utterances is still the one run on the one corpus."""
    minutes = scored.training["cpu_minutes"] + whole.info.training["cpu_minutes"]
    note = "The held-out utterances were learned after they had given the score."
    whole.info.trained_on = scored.trained_on
    whole.info.training = scored.training | {"cpu_minutes": minutes, "notes": [note]}
    return whole
