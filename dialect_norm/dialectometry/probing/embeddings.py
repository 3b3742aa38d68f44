"""The vectors that a trained model has for its speakers and dialects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.facts import FIELDS
from dialect_norm.core.progress import notice
from dialect_norm.corpora.informants import informants
from dialect_norm.dialectometry.counts.selection import select
from dialect_norm.dialectometry.counts.sites import group_sites
from dialect_norm.dialectometry.similarity.vectors import Vectors
from dialect_norm.formats import ReadOptions
from dialect_norm.formats.speakers import Speakers
from dialect_norm.models.labels import labels_of
from dialect_norm.normalizer import Normalizer

PARTS = ("whole", "learned", "profile")


def label_embeddings(
    normalizer: Normalizer,
    corpus: Corpus | None = None,
    *,
    by: str | None = None,
    where: str | Sequence[str] = (),
    part: str = "whole",
    options: ReadOptions | None = None,
    everyone: bool = False,
) -> Vectors:
    """A vector for each label that the model was trained with, or the mean for each value of the fact `by`.

    A model knows its speakers' locations and areas. Coordinates and other facts come from `corpus`, or from the
    speakers' table of `options`. A tagger's vector has a fixed `profile` of counted variants and a `learned` part.
    """
    labels = normalizer.info.labels
    trained = labels.visible
    values = _values(normalizer, part)[[label in trained for label in labels.trained]]
    known = {}
    for utterance in corpus or ():
        if own := labels_of(utterance):
            label = next((label for label in own if label in trained), own[0])
            known[label] = utterance if label == own[0] else replace(utterance, speaker=None, facts=None)
    if corpus and not known.keys() & trained.keys():
        raise DialectNormError(
            f"{normalizer.name}: was trained on nobody in {corpus.origin.name}, and so has no vectors for them. "
            f"Its labels are: {listing(trained, 5)}."
        )
    if corpus and (
        strangers := [label for label in known if label not in trained and "language:" not in label]
    ):
        notice(f"The model has no vector for {listing(strangers)}.")
    stand_ins = Corpus(
        [
            replace(known.get(label) or _described([label, *coarser]), dialect=[], id=str(row))
            for row, (label, coarser) in enumerate(trained.items())
        ],
        Origin(normalizer.name),
    )
    stand_ins = Speakers(options).laid_over(stand_ins) if options else stand_ins
    finest = next(kind for kind in FIELDS if any(label.startswith(f"{kind}:") for label in trained))
    chosen = select(stand_ins, where).utterances
    if not everyone:
        chosen = _of_informants(chosen, corpus)
    by, sites, groups = group_sites(chosen, by or finest)
    means = np.array([values[[int(member.id or 0) for member in group]].mean(axis=0) for group in groups])
    name = f"embeddings of {normalizer.name}" + f" ({part} part)" * (part != "whole")
    return Vectors(name, by, sites, means)


def _of_informants(stand_ins: list[Utterance], corpus: Corpus | None) -> list[Utterance]:
    """The corpus's speech tells who they are. Without any, their codes and roles do."""
    if not (corpus and corpus.token_count):
        return informants(stand_ins)[0]
    gone = {u.speaker for u in corpus} - {u.speaker for u in informants(corpus.utterances)[0]}
    return [u for u in stand_ins if not (u.speaker and u.speaker in gone)] or stand_ins


def _described(labels: Sequence[str]) -> Utterance:
    names: dict[str, Any] = {
        FIELDS.get(kind, kind): name for kind, _, name in (x.partition(":") for x in labels)
    }
    return Utterance([], **names)


def _values(normalizer: Normalizer, part: str) -> np.ndarray:
    """[trained labels, dimensions]"""
    model: Any = normalizer.model
    method, trained = normalizer.info.method, normalizer.info.labels.visible
    if part not in PARTS:
        raise DialectNormError(f'no part "{part}". The choices are: {", ".join(PARTS)}.')
    if method not in ("tagger", "seq2seq"):
        raise DialectNormError(
            f"{normalizer.name}: a {method} model has no embeddings. Train one with `method=tagger` or seq2seq."
        )
    if len(trained) < 2 or (method == "seq2seq" and None in map(model.label_ids.get, trained)):
        raise DialectNormError(
            f"{normalizer.name}: has no embeddings to compare, as it was not trained with several speakers or "
            "places. Train it on a corpus that names them."
        )
    import torch

    if method == "seq2seq":
        if part == "profile":
            raise DialectNormError(
                f"{normalizer.name}: a seq2seq model's vectors are all learned. Leave `part=` out."
            )
        table = model.network.get_input_embeddings()  # calling it applies an adapter's rows too
        rows = [model.label_ids[label] for label in normalizer.info.labels.trained]
        ids = torch.tensor(rows, device=model.network.device)
        return np.asarray(table(ids).detach().cpu().double())
    networks = model.featurizer.tagger.dialects, model.featurizer.context.dialects
    parts = [networks[0].profiles] * (part != "learned") + [n.learned.weight for n in networks] * (
        part != "profile"
    )
    return np.asarray(torch.cat(parts, dim=1)[1:].detach().cpu().double())  # row 0 stands for no label
