"""Where a dialect label changes what a model writes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice, progress
from dialect_norm.corpora.informants import informants
from dialect_norm.dialectometry.counts.correspondences import EDGE, NOTHING
from dialect_norm.dialectometry.counts.selection import sample
from dialect_norm.dialectometry.counts.sites import group_sites
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.variation.variants import EXAMPLES
from dialect_norm.models.leakage import check_held_out
from dialect_norm.normalizer import Normalizer

MOST_WORDS = 50_000


@dataclass(frozen=True)
class Change:
    """One token that the label changes."""

    group: str
    dialect: str
    without_label: str
    with_label: str
    standard: str | None  # None if unknown, or if the model has been trained on this text

    @property
    def gain(self) -> int:
        return (self.with_label == self.standard) - (self.without_label == self.standard)


@dataclass(frozen=True)
class LabelEffects:
    by: str
    words: int
    changes: list[Change]

    def table(self) -> Table:
        """A row for each dialect letter or letters whose output changes, commonest first. `#` is a word edge."""
        from dialect_norm.alignment.characters.edit_distance import CharacterAligner

        pairs = [(c.dialect, form) for c in self.changes for form in (c.without_label, c.with_label)]
        pieces = CharacterAligner().pieces(pairs) if pairs else []
        found = defaultdict(list)
        for change, before, after in zip(self.changes, pieces[::2], pieces[1::2], strict=True):
            for correspondence in dict.fromkeys(_differences(change.dialect, before, after)):
                found[correspondence].append(change)
        rows = []
        for correspondence, changes in sorted(found.items(), key=lambda item: (-len(item[1]), item[0])):
            groups = Counter(change.group for change in changes).most_common(EXAMPLES)
            words = Counter(f"{c.dialect}: {c.without_label} → {c.with_label}" for c in changes)
            listed = "; ".join(f"{name} ({count})" for name, count in groups)
            examples = "; ".join(word for word, _ in words.most_common(EXAMPLES))
            rows.append([*correspondence, len(changes), *self._outcomes(changes), listed, examples])
        names = ["dialect", "without_label", "with_label", "count", "mended", "broken", self.by, "examples"]
        return Table.of(names, rows)

    def _outcomes(self, changes: Sequence[Change]) -> tuple[int | None, int | None]:
        gains = [change.gain for change in changes if change.standard is not None]
        return (gains.count(1), gains.count(-1)) if gains else (None, None)

    def __str__(self) -> str:
        mended, broken = self._outcomes(self.changes)
        outcome = "" if mended is None else f" It mends {mended:,} and breaks {broken:,}."
        share = len(self.changes) / self.words
        return f"The label changes {len(self.changes):,} of {self.words:,} words ({share:.1%}).{outcome}"


def label_effects(
    normalizer: Normalizer,
    corpus: Corpus,
    dialect: str | None = None,
    by: str | None = None,
    most_words: int = MOST_WORDS,
    *,
    everyone: bool = False,
) -> LabelEffects:
    """Normalize the speech with no label, and again with each speaker's own or with `dialect` for everyone."""
    labels = normalizer.info.labels
    if normalizer.info.method not in ("tagger", "seq2seq") or not labels.trained:
        raise DialectNormError(
            f"{normalizer.name}: takes no dialect labels. Use a tagger or seq2seq model that has some."
        )
    if not everyone:
        corpus = corpus.with_utterances(informants(corpus.utterances)[0])
    given = labels.resolve(dialect) if dialect else None
    labelled = [utterance for utterance in corpus if given or labels.closest(utterance)]
    if not labelled:
        raise DialectNormError(
            f"{normalizer.name}: knows no speaker, location or area of {corpus.origin.name}. Pass `dialect=`."
        )
    taken = sample(labelled, most_words)
    if len(taken) < len(corpus):
        notice(
            f"Took {len(taken):,} of the {len(corpus):,} utterances, of which {len(labelled):,} have a known label."
        )
    scored = _is_new(corpus.with_utterances(labelled), normalizer)
    by, sites, groups = group_sites(
        taken, by or ("area" if all(u.dialect_area for u in taken) else "speaker")
    )
    named = [(site.name, utterance) for site, group in zip(sites, groups, strict=True) for utterance in group]
    runs = [
        normalizer.stream_tokens([u.dialect for _, u in named], dialects, as_corpus=corpus.verbatim)
        for dialects in (None, [given or labels.closest(u) for _, u in named])
    ]
    changes = []
    for (name, utterance), *results in progress(
        zip(named, *runs, strict=True), "Normalizing", "utterances", len(named)
    ):
        for n, (plain, told) in enumerate(zip(*results, strict=True)):
            if fold(plain.standard) != fold(told.standard):
                standard = fold(utterance.standard[n]) if scored and utterance.standard else None
                changes.append(
                    Change(name, fold(plain.dialect), fold(plain.standard), fold(told.standard), standard)
                )
    return LabelEffects(by, sum(site.words for site in sites), changes)


def _is_new(corpus: Corpus, normalizer: Normalizer) -> bool:
    try:
        check_held_out(corpus, normalizer.name, normalizer.info.trained_on, normalizer.info.fingerprints)
    except DialectNormError:
        notice("The model has been trained on this text, so its changes are not marked right or wrong.")
        return False
    return True


def _differences(word: str, before: list[str], after: list[str]) -> Iterator[tuple[str, str, str]]:
    """The runs of letters that turn into something else. Piece 0 is what is put before the word."""
    letters = ["", *word]
    for differs, run in groupby(range(len(letters)), lambda n: before[n] != after[n]):
        if differs:
            places = list(run)
            spoken, old, new = ("".join(side[n] for n in places) for side in (letters, before, after))
            before_word, after_word = EDGE * (places[0] <= 1), EDGE * (places[-1] == len(word))
            yield before_word + spoken + after_word, old or NOTHING, new or NOTHING
