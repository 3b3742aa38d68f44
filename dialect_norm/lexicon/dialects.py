"""A multi-way dialect dictionary from a normalized corpus, with the standard as the pivot between places."""

import difflib
import gzip
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product
from pathlib import Path

from dialect_norm.alignment.corpus_links import BOUNDARY, merged_pairs
from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.facts import fact_names, fact_values
from dialect_norm.core.files import write_file
from dialect_norm.core.folding import fold, tidy
from dialect_norm.core.progress import notice
from dialect_norm.core.versions import stored_fields
from dialect_norm.corpora.informants import informants
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.formats.dataset import ALL_SPLITS
from dialect_norm.formats.parsing.decoding import MAX_BYTES
from dialect_norm.formats.source import is_dataset_source
from dialect_norm.formats.tables.sheet import Row
from dialect_norm.lexicon.dictionary import Dictionary, Entry, Lexicon
from dialect_norm.text.variants import variant_spelling

FORMAT_VERSION = 1
SUFFIX = ".json.gz"
STANDARD = "standard"  # stands where a place's name does
NO_PLACE = "(unknown)"
THRESHOLD = 0.1
# A standard layer has slips, where a dialect form was left as it is. Such a "word" is heard this many times
# more often as the form of another, and is rare itself.
STRAY_RATIO, STRAY_COUNT = 20, 200

Counts = dict[str, dict[str, int]]


@dataclass
class DialectDictionary:
    """`counts[place][standard][variant]`. It holds words and counts, and no running text."""

    counts: dict[str, Counts]
    by: str = "location"  # the speaker fact whose values are the places

    @classmethod
    def of(cls, corpus: Corpus, by: str | None = None, least: int = 1) -> "DialectDictionary":
        """By default places are locations, else areas, else speakers. `least` drops rarer standard words."""
        utterances = corpus.utterances
        by = by or next(
            (name for name in ("location", "area", "speaker") if name in fact_names(utterances)), ""
        )
        by, places = fact_values(utterances, by, f'no fact "{by}".') if by else ("", [None] * len(utterances))
        seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for utterance, place in zip(utterances, places, strict=True):
            seen[NO_PLACE if place in (None, "") else str(place)].update(merged_pairs(utterance))
        spelled = cache(lambda form: variant_spelling(tidy(form.replace(BOUNDARY, " "))))
        counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        totals: Counter[str] = Counter()
        for place, pairs in seen.items():
            for (form, word), count in pairs.items():
                if (variant := spelled(form)) and any(map(str.isalnum, standard := fold(spelled(word)))):
                    counts[place][standard][variant] += count
                    totals[standard] += count
        kept = {
            place: {word: dict(_by_count(words[word])) for word in sorted(words) if totals[word] >= least}
            for place, words in sorted(counts.items())
        }
        if not any(kept.values()):
            often = f" that occurs {least} times" if least > 1 else ""
            raise DialectNormError(f"{corpus.origin.name}: has no word with a standard form{often}.")
        return cls(kept, by)

    @property
    def places(self) -> list[str]:
        return list(self.counts)

    @cached_property
    def words(self) -> Counter[str]:
        """How often each standard word occurs."""
        totals: Counter[str] = Counter()
        for words in self.counts.values():
            totals.update({word: sum(variants.values()) for word, variants in words.items()})
        return totals

    def variants(self, word: str) -> Counts:
        """For each place that has a standard word, its variants with their counts, commonest first."""
        word = self._word(word)
        return {place: words[word] for place, words in self.counts.items() if word in words}

    def standards(self, form: str) -> dict[str, int]:
        """The standard words that a dialect form stands for anywhere, commonest first."""
        totals: Counter[str] = Counter()
        for place, spelling in product(self.counts, self._forms(form)):
            totals.update(self._meanings[place].get(spelling, {}))
        return dict(_by_count(totals))

    def headword(self, typed: str) -> str:
        """The standard word that a user means: this one, or the one that it mostly stands for as a dialect form.

        `standard:WORD` is always the word itself.
        """
        word = self._word(typed.removeprefix(f"{STANDARD}:"))
        meant, count = next(iter(self.standards(typed).items()), (word, 0))
        if self.words[word] < min(count / STRAY_RATIO, STRAY_COUNT):
            return meant
        if word not in self.words:
            near = ", ".join(difflib.get_close_matches(word, self.words, 5))
            raise DialectNormError(
                f'the corpus has no word "{typed}".' + f" The nearest are: {near}." * bool(near)
            )
        return word

    def translate(
        self, source: str, target: str, words: Iterable[str] | None = None, threshold: float | None = None
    ) -> Lexicon:
        """Candidates from one place to another, or to or from "standard".

        A confidence is P(standard | form, source) P(variant | standard, target), summed over standard words.
        Each share is discounted by how seldom it was heard.
        """
        source, target = self.place(source), self.place(target)
        same = {word: {word: 1} for word in self.words} if STANDARD in (source, target) else {}
        meanings, spoken = self._meanings.get(source, same), self.counts.get(target, same)
        entries, least = [], THRESHOLD if threshold is None else threshold
        unheard_meanings = 0 if source == STANDARD else self._unheard_meanings
        unheard_variants = 0 if target == STANDARD else self._unheard_variants
        if words is not None:
            words = {f for w in words for f in ([self._word(w)] if source == STANDARD else self._forms(w))}
        for form in meanings if words is None else words:
            chances: dict[str, float] = defaultdict(float)
            pivots = defaultdict(list)
            for word, share in _shares(meanings.get(form, {}), unheard_meanings):
                for variant, chance in _shares(spoken.get(word, {}), unheard_variants):
                    chances[variant] += share * chance
                    pivots[variant].append(f"{STANDARD}:{word}")
            found = (Entry(form, v, "", round(chance, 4), tuple(pivots[v])) for v, chance in chances.items())
            entries += [entry for entry in found if entry.confidence >= least]
        return Lexicon(source, target, entries, "counts", THRESHOLD)

    def place(self, typed: str) -> str:
        """The place that a user means, in any letter case."""
        names = {STANDARD: STANDARD} | {fold(place): place for place in self.counts}
        if typed in self.counts or fold(typed.strip()) in names:
            return typed if typed in self.counts else names[fold(typed.strip())]
        near = ", ".join(names[name] for name in difflib.get_close_matches(fold(typed), names, 5, 0))
        raise DialectNormError(f'no {self.by or "place"} "{typed}". The nearest are: {near}.')

    def dictionaries(self) -> list[Dictionary]:
        """One between each place and the standard, for a `Graph` that other dictionaries may join."""
        return [
            Dictionary.of(
                place.lower(), STANDARD, ((v, "", w, "") for w, variants in words.items() for v in variants)
            )
            for place, words in self.counts.items()
        ]

    def table(self, words: Iterable[str] | None = None, wide: bool = False) -> tuple[list[str], list[Row]]:
        """A row for each variant at each place, or if `wide` a row for each word and a column for each place."""
        headwords = {word: self.headword(word) for word in words or ()}
        for typed, word in headwords.items():
            if word != (own := self._word(typed.removeprefix(f"{STANDARD}:"))):
                notice(
                    f'"{typed}" is mostly a dialect form of "{word}", so that word is listed.'
                    + f" For the word itself, ask for {STANDARD}:{own}." * (own in self.words)
                )
        listed = sorted(self.words) if words is None else dict.fromkeys(headwords.values())
        entries = [(word, self.variants(word)) for word in listed]
        if wide:
            cells = (
                (word, [_listed(found.get(place, {})) for place in self.counts]) for word, found in entries
            )
            return [STANDARD, *self.counts], [(word, *row) for word, row in cells]
        return [STANDARD, "place", "variant", "count", "share"], [
            (word, place, variant, variants[variant], round(share, 4))
            for word, found in entries
            for place, variants in found.items()
            for variant, share in _shares(variants)
        ]

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        fields = {"format_version": FORMAT_VERSION, "by": self.by, "counts": self.counts}
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        write_file(path, gzip.compress(text.encode(), mtime=0), overwrite)

    @classmethod
    def load(cls, path: str | Path) -> "DialectDictionary":
        way_out = "Write a dialect dictionary with `dialect-norm lexicon dialects`."
        try:
            with gzip.open(path) as file:
                data = file.read(MAX_BYTES)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise DialectNormError(f"{path}: is damaged. {way_out}") from error
        with stored_fields(path, FORMAT_VERSION, way_out, data) as fields:
            return cls(dict(fields["counts"]), fields["by"])

    def _word(self, typed: str) -> str:
        """As the corpus spells it, which may be weiss for weiß."""
        word = fold(tidy(typed))
        return word if word in self.words else self._words_by_key.get(word.casefold(), word)

    def _forms(self, typed: str) -> list[str]:
        """As it is typed, or else all that differ from it only in capitals and ß."""
        form = variant_spelling(tidy(typed))
        if any(form in meanings for meanings in self._meanings.values()):
            return [form]
        return sorted(self._forms_by_key.get(form.casefold(), ()))

    @cached_property
    def _words_by_key(self) -> dict[str, str]:
        return {word.casefold(): word for word, _ in reversed(self.words.most_common())}

    @cached_property
    def _forms_by_key(self) -> dict[str, set[str]]:
        forms = defaultdict(set)
        for form in chain.from_iterable(self._meanings.values()):
            forms[form.casefold()].add(form)
        return forms

    @cached_property
    def _unheard_meanings(self) -> float:
        return _unheard(self._meanings)

    @cached_property
    def _unheard_variants(self) -> float:
        return _unheard(self.counts)

    @cached_property
    def _meanings(self) -> dict[str, Counts]:
        """`[place][variant][standard]`"""
        meanings: dict[str, Counts] = {place: {} for place in self.counts}
        for place, words in self.counts.items():
            for word, variants in words.items():
                for variant, count in variants.items():
                    meanings[place].setdefault(variant, {})[word] = count
        return meanings


def open_dialect_dictionary(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    by: str | None = None,
    least: int = 1,
    everyone: bool = False,
) -> DialectDictionary:
    """A saved dictionary, or that of a corpus. All splits of a dataset count unless one is named.

    Interviewers and speakers with very few words count only with `everyone`.
    """
    if not str(source).lower().endswith(SUFFIX):
        split = split or (ALL_SPLITS if is_dataset_source(source) else None)
        corpus = read_corpus(source, options, config=config, split=split)
        if not everyone:
            corpus = corpus.with_utterances(informants(corpus.utterances)[0])
        return DialectDictionary.of(corpus, by, least)
    if by or least > 1:
        raise DialectNormError(f"{source}: is already counted. For `by=` or `least=`, give the corpus.")
    return DialectDictionary.load(source)


def _by_count(counts: dict[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _unheard(places: dict[str, Counts]) -> float:
    """The count to set aside for what was not heard.

    With it, what was heard once has the chance that the two cases agree where something was heard twice.
    """
    twice = Counter(
        len(said) for counts in places.values() for said in counts.values() if sum(said.values()) == 2
    )
    return (twice[2] + 1) / (twice[1] + 1)


def _shares(counts: dict[str, int], unheard: float = 0) -> list[tuple[str, float]]:
    total = sum(counts.values()) + unheard
    return [(name, count / total) for name, count in _by_count(counts)]


def _listed(variants: dict[str, int]) -> str:
    return ", ".join(f"{variant} ({count})" for variant, count in variants.items())
