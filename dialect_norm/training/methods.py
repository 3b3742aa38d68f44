"""What each method does with a recipe's corpora. A method's machinery is imported only when it is chosen."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import ModelInfo, model_path
from dialect_norm.models.ranking.lexicon import vocabulary_language
from dialect_norm.normalizer import Normalizer
from dialect_norm.training.preparation.holdout import hold_out
from dialect_norm.training.preparation.language import guess_language
from dialect_norm.training.preparation.mixture import TrainingSource
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.settings.loop import RunSettings


@dataclass
class Job:
    """A recipe with its corpora."""

    recipe: Recipe
    settings: Any
    train: Corpus
    devs: Sequence[Corpus]
    held_out: bool  # whether dev was cut from the user's one corpus
    run: RunSettings
    sources: Sequence[TrainingSource] = ()

    @property
    def language(self) -> str | None:
        languages = {utterance.language for utterance in self.train}
        return self.recipe.language or (languages.pop() if len(languages) == 1 else None)

    def spare(self, most_words: int) -> Corpus:
        """Take up to half of dev to choose by. What chooses may not also give the score."""
        self.devs, taken = zip(*(hold_out(dev, 0.5, most_words) for dev in self.devs), strict=True)
        return Corpus.joined(taken)


@dataclass
class Trained:
    """A model, and how to train it on the held-out utterances once they have given its score."""

    model: WordModel
    add_held_out: Callable[[Corpus], WordModel] | None = None
    base: WordModel | None = None  # to score beside it


def check_method(recipe: Recipe, settings: Any) -> None:
    """Refuse what the method cannot do, before any corpus is read."""
    base = recipe.base
    if recipe.language:
        vocabulary_language(str(recipe.language))  # It refuses what is no code, which no card could carry.
    if recipe.method == "tagger" and base and ModelInfo.load(model_path(base)).method != "tagger":
        raise DialectNormError(f"{base}: not a tagger. To go on from a seq2seq model, pass `method=seq2seq`.")
    if recipe.method == "csmt" and base:
        raise DialectNormError("`method=csmt` cannot go on from `base=`. Train it on both corpora together.")
    if recipe.source_entries() and (recipe.method == "csmt" or recipe.reverse):
        raise DialectNormError("further sources serve only a tagger or seq2seq normalizer. Leave them out.")
    if recipe.text_forms and recipe.method == "csmt":
        raise DialectNormError("text_forms does not serve `method=csmt`. Leave it out.")
    if (
        recipe.method == "seq2seq"
        and base
        and not settings.merge
        and os.path.realpath(base) == os.path.realpath(recipe.out)
    ):
        raise DialectNormError(
            f"{recipe.out}: the adapter would replace its own base. Choose another `out=`."
        )


def _tagger(job: Job) -> Trained:
    language = _language(job)

    from dialect_norm.training.tagger.train import train_tagger

    base: Any = (
        Normalizer.from_pretrained(job.recipe.base, allow_reverse=True).model if job.recipe.base else None
    )

    def trained(corpus: Corpus, run: RunSettings) -> Any:
        model = train_tagger(
            corpus,
            job.settings,
            base=base,
            language=language,
            sources=job.sources,
            weight=job.recipe.weight,
            run=run,
        )
        model.info.text_forms = model.info.text_forms | job.recipe.text_forms
        if job.recipe.base:
            model.info.training["base"] = Path(job.recipe.base).name
        return model

    model = trained(job.train, job.run)

    def add_held_out(dev: Corpus) -> WordModel:
        run = replace(job.run, checkpoints=None)
        if base:  # Adapting is quick, and all answers are best weighed against the one base.
            return trained(Corpus.joined([job.train, dev]), run)
        return train_tagger(dev, job.settings, base=model, corrected=False, run=run)

    return Trained(model, add_held_out, base)


def _csmt(job: Job) -> Trained:
    language = _language(job)
    words = Counter(fold(word) for source in job.sources for word, _ in source.corpus.pairs())

    from dialect_norm.training.csmt import recounted, train_csmt

    # Without a dev set of the user's, folds of train tune the weights.
    tuning = job.spare(0 if job.held_out else job.settings.dev_words)
    model = train_csmt(job.train, tuning, job.settings, language=language, standard_words=words, run=job.run)
    return Trained(model, lambda dev: recounted(model, Corpus.joined([job.train, dev]), job.settings))


def _seq2seq(job: Job) -> Trained:
    from dialect_norm.training.seq2seq.train import train_seq2seq

    model = train_seq2seq(
        job.train,
        job.spare(job.settings.dev_words),
        job.settings,
        base=job.recipe.base,
        language=job.language,
        sources=job.sources,
        weight=job.recipe.weight,
        run=job.run,
    )
    model.info.text_forms = model.info.text_forms | job.recipe.text_forms
    return Trained(model)


TRAINERS = {"tagger": _tagger, "csmt": _csmt, "seq2seq": _seq2seq}


def _language(job: Job) -> str | None:
    """The standard language."""
    language = job.language
    if language and not vocabulary_language(language):
        notice(f'No word list of "{language}" is at hand. `standard_text=` gives the model one.')
    elif not language and not job.recipe.base and (language := guess_language(job.train)):
        notice(
            f'The standard forms look like "{language}", so its word list is used. `language=` names another.'
        )
    return language
