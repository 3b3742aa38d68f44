"""Running a recipe: read, train, score, save."""

import os
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from dialect_norm.corpus import Corpus
from dialect_norm.errors import DialectNormError
from dialect_norm.files import check_folder_writable
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.formats.decoding import read_text
from dialect_norm.formats.reading import splits_of
from dialect_norm.metrics import Report, score_normalizer
from dialect_norm.metrics.leakage import check_held_out, fingerprint
from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import INFO_FILE, ModelInfo, model_path
from dialect_norm.normalizer import Normalizer
from dialect_norm.progress import notice, progress
from dialect_norm.text.words import fold, split_words
from dialect_norm.training.holdout import hold_out
from dialect_norm.training.language import guess_language
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.settings import RunSettings

DEV_SHARE, DEV_WORDS = 0.1, 10_000
FEWEST_SCORED = 20  # words; a score from fewer says nothing


def run_recipe(
    recipe: Recipe,
    options: ReadOptions | None = None,
    run: RunSettings | None = None,
    overwrite: bool = False,
) -> list[Report]:
    """Train and save a model, and give its scores on dev. A run that was killed resumes when it is started again."""
    settings, out, options = recipe.method_settings(), Path(recipe.out), options or ReadOptions()
    check_folder_writable(out, overwrite, INFO_FILE)
    _check_method(recipe, settings)
    trains, devs = zip(*(_read(recipe, config, options) for config in recipe.configs), strict=True)
    train = _joined(trains)
    held_out = not any(devs)
    if held_out:
        train, dev = hold_out(train, DEV_SHARE, DEV_WORDS)
        if dev.token_count < FEWEST_SCORED:
            train, dev = _joined(trains), Corpus([])
        devs = (Corpus(dev.utterances, replace(dev.origin, split="held out")),)
    languages = {utterance.language for utterance in train}
    language = recipe.language or (languages.pop() if len(languages) == 1 else None)

    if (
        not language
        and not recipe.base
        and recipe.method != "seq2seq"
        and (language := guess_language(train))
    ):
        notice(
            f'The standard forms look like "{language}", so its word list is used. --language names another.'
        )

    run = run or RunSettings()
    own_checkpoints = out.resolve().with_name(f"{out.resolve().name}.checkpoints")
    run = replace(run, checkpoints=run.checkpoints or own_checkpoints)
    if recipe.method == "tagger":
        model = _train_tagger(recipe, settings, train, language, run)
    elif recipe.method == "csmt":
        from dialect_norm.training.csmt import train_csmt

        # What the weights are tuned on may not also give the score. Without a dev set, folds of train serve.
        most = 0 if held_out else settings.dev_words
        devs, tuning = zip(*(hold_out(dev, 0.5, most) for dev in devs), strict=True)
        words = _standard_words(recipe, language)
        model = train_csmt(train, _joined(tuning), settings, language=language, standard_words=words, run=run)
    else:
        from dialect_norm.training.seq2seq import train_seq2seq

        # What decides when to stop may not also give the score.
        devs, stopping = zip(*(hold_out(dev, 0.5, settings.dev_words) for dev in devs), strict=True)
        model = train_seq2seq(
            train, _joined(stopping), settings, base=recipe.base, language=language, run=run
        )
    if len(trains) > 1:
        model.info.trained_on[-1:] = [corpus.origin for corpus in trains]

    normalizer = Normalizer(model, name=out.resolve().name)
    baselines = [train] if len(devs) == 1 else trains
    reports = [
        score_normalizer(normalizer, dev, seen) for dev, seen in zip(devs, baselines, strict=True) if dev
    ]
    if held_out and reports and recipe.method == "tagger":
        normalizer = Normalizer(_take_in(model, devs[0], settings, run))
    elif held_out and reports and recipe.method == "csmt":
        from dialect_norm.training.csmt import take_in

        normalizer = Normalizer(take_in(cast(Any, model), _joined(trains), settings))
    normalizer.info.scores = [report.to_dict(breakdown=False) for report in reports]

    from dialect_norm.training.machine import start_accelerator

    accelerator = start_accelerator(run)
    accelerator.wait_for_everyone()
    if not accelerator.is_main_process:
        return []
    normalizer.save_pretrained(out, overwrite)
    if run.checkpoints == own_checkpoints:
        shutil.rmtree(own_checkpoints, ignore_errors=True)
    notice(
        f"Saved the model in {out}."
        + ("" if reports else " The corpus is too small to spare a part for a score.")
    )
    return reports


def _check_method(recipe: Recipe, settings: Any) -> None:
    if recipe.method == "tagger":
        if recipe.base and ModelInfo.load(model_path(recipe.base)).method != "tagger":
            raise DialectNormError(f"{recipe.base}: not a tagger. To go on from it, pass --method seq2seq.")
    elif recipe.method == "csmt":
        if recipe.base:
            raise DialectNormError(
                "--method csmt cannot go on from --base. Train it on both corpora together."
            )
    elif recipe.standard_text:
        raise DialectNormError(
            "--standard-text does not serve seq2seq. Leave it out, or use --method tagger."
        )
    elif recipe.base and not settings.merge and os.path.realpath(recipe.base) == os.path.realpath(recipe.out):
        raise DialectNormError(f"{recipe.out}: the adapter would replace its own base. Choose another --out.")


def _read(recipe: Recipe, config: str | None, options: ReadOptions) -> tuple[Corpus, Corpus]:
    """The train corpus, and the dev corpus, which is empty if there is none."""
    train = read_corpus(recipe.corpus, options, config=config, split="train")
    if not train.token_count:
        raise DialectNormError(f"{recipe.corpus}: no words with a standard form to train on.")
    if recipe.dev:
        dev = read_corpus(recipe.dev, options, config=config, split="validation")
        check_held_out(dev, "the new model", [train.origin], [fingerprint(train)])
        return train, dev
    if "validation" in splits_of(recipe.corpus, options, config):
        return train, read_corpus(recipe.corpus, options, config=config, split="validation")
    return train, Corpus([])


def _joined(corpora: tuple[Corpus, ...]) -> Corpus:
    return Corpus([utterance for corpus in corpora for utterance in corpus], corpora[0].origin)


def _standard_words(recipe: Recipe, language: str | None) -> Counter[str]:
    from dialect_norm.models.tagger.lexicon import vocabulary_language

    if language and not vocabulary_language(language):
        notice(f'No word list of "{language}" is at hand. --standard-text FILE gives the model one.')
    words: Counter[str] = Counter()
    for name in recipe.standard_text:
        for chunk, count in progress(Counter(read_text(Path(name))[0].split()).items(), name, "words"):
            for word in split_words(chunk, speaker=False):
                words[fold(word)] += count
    return words


def _train_tagger(
    recipe: Recipe, settings: Any, train: Corpus, language: str | None, run: RunSettings
) -> WordModel:
    from dialect_norm.training.tagger import train_tagger

    words = _standard_words(recipe, language)
    base: Any = Normalizer.from_pretrained(recipe.base).model if recipe.base else None
    model = train_tagger(train, settings, base=base, language=language, standard_words=words, run=run)
    if recipe.base:
        model.info.training["base"] = Path(recipe.base).name
    return model


def _take_in(model: Any, dev: Corpus, settings: Any, run: RunSettings) -> WordModel:
    """Learn the held-out utterances too, once they have given their score: the user means all of them to count."""
    from dialect_norm.training.tagger import train_tagger

    whole = train_tagger(dev, settings, base=model, run=replace(run, checkpoints=None))
    whole.info.trained_on = model.info.trained_on
    minutes = model.info.training["cpu_minutes"] + whole.info.training["cpu_minutes"]
    note = "The held-out utterances were learned after they had given the score."
    whole.info.training = model.info.training | {"cpu_minutes": minutes, "notes": [note]}
    return whole
