"""What a report stands on: the release, who made the standard forms, and what was left out."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import followable, listing
from dialect_norm.core.progress import collected_notices, counted
from dialect_norm.dialectometry.counts.survey import Survey
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.formats import ReadOptions
from dialect_norm.formats.source import is_dataset_source

MANUAL = "manual_normalization"  # the fact by which a dataset says whose forms a person wrote


def checked_share(corpus: Corpus, source: str | Path, options: ReadOptions | None = None) -> float | None:
    """Of the standard forms of a corpus that was read from `source`. None if no model is known to have made any."""
    if not corpus.layer_models or is_dataset_source(source):
        return None
    from dialect_norm.review.coverage import checked_words

    with collected_notices():  # Reading the corpus has given them already.
        coverage = checked_words(source, options)
    # A model's forms that no file holds are not among the words that a person could check.
    forms = sum(bool(form) for utterance in corpus for form in utterance.standard or ())
    return coverage.checked / max(coverage.words, forms, 1)


def provenance(survey: Survey, checked: float | None) -> Iterator[str]:
    yield f"Made with dialect-norm {version('dialect-norm')}. {_layer(survey, checked)}"
    bare = survey.counts.sum(axis=0)[[not form for _, form in survey.pairs]].sum()
    if bare and survey.has_standard:
        yield f"Left out of all but the topics, for having no standard form: {counted(int(bare), 'word')}."


def omissions(survey: Survey, notices: Sequence[str]) -> Iterator[str | tuple[str, Table]]:
    """`notices` are those of reading the corpus."""
    yield from map(without_advice, notices)
    if survey.left_out:
        yield f"Left out of every analysis: {counted(sum(row.words for row in survey.left_out), 'word')}."
        yield "left-out.csv", Table.of(["left_out", "words", "reason"], survey.left_out)
    elif not any("left out" in line.lower() for line in notices):
        yield "Every speaker was counted."


def without_advice(message: str) -> str:
    """A report's reader has no options to pass."""
    return followable(message, set())


def _layer(survey: Survey, checked: float | None) -> str:
    if not survey.has_standard:
        return "There are no standard forms, and so no model's or person's to check."
    if survey.utterances is None:
        return "It is made from a summary, which does not say who wrote the standard forms."
    if models := survey.layer_models:
        by = (
            f"Standard forms that no person wrote are by the model{'s' * bool(models[1:])} {listing(models)}."
        )
        if checked is None:
            return f"{by} How many of them a person has checked is not known."
        return f"{by} A person has written or checked {_percent(checked)} of all the forms."
    spoken = [(u.facts or {}, len(u.dialect)) for group in survey.utterances for u in group if u.standard]
    if by_machine := sum(words for facts, words in spoken if facts.get(MANUAL) is False):
        share = _percent(1 - by_machine / sum(words for _, words in spoken))
        return f"The standard forms are the corpus's own. It says that a person wrote or checked {share} of them."
    return "The standard forms are the corpus's own. Its files name no model, so 100% count as checked by a person."


def _percent(share: float) -> str:
    """Never rounded to all or none."""
    return (
        f"{share:.0%}" if share in (0, 1) else "under 0.1%" if share < 0.001 else f"{min(share, 0.999):.1%}"
    )
