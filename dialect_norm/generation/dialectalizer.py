"""Standard text in, the dialect of a place out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import compress, groupby, tee
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import collected_notices, notice
from dialect_norm.generation.dialect import BEAM, Dialect, Form
from dialect_norm.generation.gazetteer import Gazetteer
from dialect_norm.generation.generated import Generated, GeneratedWord
from dialect_norm.generation.matching import Matcher, Tags
from dialect_norm.generation.names import NameFinder
from dialect_norm.generation.places import UNKNOWN, Location, SurveyPoints
from dialect_norm.generation.rule_reading import is_rule_source, read_rules
from dialect_norm.generation.rules import RuleSet
from dialect_norm.generation.tokens import StandardToken, tokens, untagged
from dialect_norm.maps import Map, Place, Shares, Surface, coordinates
from dialect_norm.maps.interpolation import spacing
from dialect_norm.maps.notation import explain_signs
from dialect_norm.models.folder import ModelInfo, model_path
from dialect_norm.normalizer import Normalizer
from dialect_norm.text.markup import NO_SPEAKERS, Markup, with_markup

Tagged = tuple[str, dict[int, Tags]]  # a text, and tags by the position at which their word ends
MAX_MAPPED_WORDS = 5
MAX_PIES = 150  # more places than these are drawn as dots on the surface
_MAPPED_FORMS = 5  # of each place


class Dialectalizer(ABC):
    """Turns standard text into dialect, by rules or by a model that was trained in reverse.

    A location is a name, a speaker, `(latitude, longitude)` or a `Place`. Without one, all places count alike.
    """

    def __init__(self, name: str, surveys: Sequence[SurveyPoints]) -> None:
        self.name, self._gazetteer = name, Gazetteer(surveys, name)
        self._told: list[str] = []

    @staticmethod
    def from_pretrained(model: str | Path, encoding: str | None = None) -> "Dialectalizer":
        """The rules of `fin`, `nor`, `nno`, `gsw` or `slv`, a rule file, or a reverse model's folder or Hub id."""
        if is_rule_source(model):
            return RuleDialectalizer(read_rules(model, encoding))
        return TrainedDialectalizer.load(model)

    @property
    def places(self) -> list[Place]:
        """The places that have data."""
        places = (place for survey in self._gazetteer.surveys for place in survey.places)
        return [place for place in dict.fromkeys(places) if place.located or place.name != UNKNOWN]

    def locate(self, location: Location | None) -> Place | None:
        """The place that a location stands for. One that is unknown or far from all data is refused."""
        return None if location is None or not self.places else self._gazetteer.find(location)

    def __call__(self, text: str, location: Location | None = None, *, forms: int = BEAM) -> Generated:
        """A word may carry tags, as in `schwarze{ADJ,Weak}`. At most `forms` forms are kept for each word."""
        return next(self.stream([text], location, forms=forms))

    def stream(
        self,
        texts: Iterable[str | Tagged],
        location: Location | None = None,
        *,
        forms: int = BEAM,
        keep: Sequence[str] = (),
    ) -> Iterator[Generated]:
        """What a regular expression of `keep` matches stays as it is."""
        if isinstance(texts, str):
            raise TypeError("a list or a stream is needed here, and not one str")
        tagged = (untagged(text) if isinstance(text, str) else text for text in texts)
        with collected_notices() as notes:
            place = self.locate(location)
        if notes != self._told:  # A loop over sentences is told once.
            self._told = notes
            for note in notes:
                notice(note)
        results = self._generate(tagged, place, max(forms, BEAM), keep)
        return (replace(said, notes=[*notes, *said.notes]) for said in results) if notes else results

    def word_map(self, word: str) -> Map:
        """How a word or a short phrase is said at every place, over the areas of the likeliest forms."""
        text, tags = untagged(" ".join(word.split()))
        if not 0 < len(tokens(text, tags, NO_SPEAKERS)) <= MAX_MAPPED_WORDS:
            raise DialectNormError(f"a map shows one word, or a phrase of at most {MAX_MAPPED_WORDS}.")
        places = [place for place in self.places if place.located]
        if not places:
            raise DialectNormError(
                f"{self.name}: has no places with coordinates, so there is no map to draw."
            )
        said = [
            dict(next(self._generate([(text, tags)], place, BEAM)).n_best(_MAPPED_FORMS)) for place in places
        ]
        forms = {
            form: sum(row.get(form, 0) for row in said) for form in {form for row in said for form in row}
        }
        variants = sorted(forms, key=lambda form: (-forms[form], form))
        shares = Shares(
            places, variants, [[row.get(form, 0) for form in variants] for row in said], label="Form"
        )
        # The places' forms are interpolated already, so the surface keeps close to them.
        surface = Surface.of(shares, spacing(coordinates(places)) / 2)
        caption = f"Generated by {self.name}: the likeliest forms at each place that has data. "
        caption = f"{caption}The shares are probabilities, and not counts. {explain_signs(variants)}".strip()
        markers, under = (surface, None) if len(places) > MAX_PIES else (shares, surface)
        return Map(markers, f"Generated forms of the word{'s' * (' ' in text)} “{text}”", caption, under)

    @abstractmethod
    def _generate(
        self, texts: Iterable[Tagged], place: Place | None, forms: int, keep: Sequence[str] = ()
    ) -> Iterator[Generated]: ...


class RuleDialectalizer(Dialectalizer):
    def __init__(self, rules: RuleSet) -> None:
        sites = [
            SurveyPoints(
                list(compress(atlas.layer.places, atlas.layer.known)), {}, atlas.bandwidth, atlas.reach
            )
            for atlas in (atlas.interpolator for atlas in rules.atlases)
        ]
        super().__init__(rules.name, [survey for survey in (rules.survey, *sites) if survey.places])
        self.rules, self._matcher, self._respell = rules, Matcher(rules), str.maketrans(rules.respell)
        learned = [rule.standard for rule in rules.words if rules.backoff and rule.is_counted]
        written = [rule.standard for rule in rules.words if not (rules.backoff and rule.is_counted)]
        self._names = NameFinder(rules.language, learned, written)
        self._dialect = lru_cache(8)(lambda place, forms: Dialect(rules, self._matcher, place, forms))

    def _generate(
        self, texts: Iterable[Tagged], place: Place | None, forms: int, keep: Sequence[str] = ()
    ) -> Iterator[Generated]:
        dialect = self._dialect(place, forms)
        for text, tags, markup in with_markup(texts, keep):
            words = list(self._words(text, tokens(text, tags, markup), dialect))
            notes = [
                f"{self.name}, line {rule.line}: the atlas has no site near this place, "
                f'so "{rule.standard}" is left to the other rules.'
                for rule in dialect.silent
            ]
            yield Generated(text, words, place, notes)

    def _words(self, text: str, found: Sequence[StandardToken], dialect: Dialect) -> Iterator[GeneratedWord]:
        keys = [(fold(token.word.letters).translate(self._respell), token.tags) for token in found]
        stays = list(self._names.find(text, found))
        first = 0
        while first < len(found):
            end, (start, _, word, _) = first + 1, found[first]
            longest = self._matcher.longest_phrase.get(keys[first][0], 1)
            for last in range(first + 1, min(first + longest, len(found))):
                gap = text[found[last - 1].end : found[last].start]
                if gap.strip(" \u00a0") or any(stays[n] or found[n].word.marks for n in (first, last)):
                    break
                letters, tags = zip(*keys[first : last + 1], strict=True)
                if self._matcher.word(" ".join(letters), frozenset().union(*tags)):
                    end = last + 1
            standard = text[start : found[end - 1].end]
            source = word if end == first + 1 else word._replace(letters=standard)
            forms = [Form(fold(word.letters), 1.0)] if stays[first] else dialect.forms(tuple(keys[first:end]))
            yield GeneratedWord(standard, start, found[end - 1].end, forms, source)
            first = end


class TrainedDialectalizer(Dialectalizer):
    """The dialect is a label: the one that is named, or else that of the nearest training place."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer, points = normalizer, normalizer.info.places
        self._labels = {Place(label.partition(":")[2], *point[:2]): label for label, point in points.items()}  # type: ignore[arg-type]
        self._names = NameFinder(normalizer.info.language)
        super().__init__(normalizer.name, [SurveyPoints(list(self._labels))] if points else [])

    @classmethod
    def load(cls, model: str | Path) -> "TrainedDialectalizer":
        if not ModelInfo.load(model_path(model)).reverse:
            raise DialectNormError(
                f"{model}: goes from dialect to the standard. Train one with `reverse=True`, "
                "or learn rules with `dialect-norm rules`."
            )
        return cls(Normalizer.from_pretrained(model, allow_reverse=True))

    def locate(self, location: Location | None) -> Place | None:
        if location is None:
            return None
        if not self.places:
            return self._labelled(location.name if isinstance(location, Place) else str(location))
        if isinstance(location, str):
            with suppress(DialectNormError):
                return self._labelled(location)
        return (
            location if isinstance(location, Place) and location in self._labels else super().locate(location)
        )

    def _labelled(self, name: str) -> Place:
        label = self._normalizer.info.labels.resolve(name)
        place = next((place for place, own in self._labels.items() if own == label), Place(label, None, None))
        self._labels[place] = label
        return place

    def _generate(
        self, texts: Iterable[Tagged], place: Place | None, forms: int, keep: Sequence[str] = ()
    ) -> Iterator[Generated]:
        label = (
            (self._labels.get(place) or self._labels[self._gazetteer.nearest(place)[0]]) if place else None
        )
        runs = groupby(with_markup(texts, keep), key=lambda item: item[2])
        for markup, items in runs:
            yield from self._generate_with(markup, (text for text, _, _ in items), place, label)

    def _generate_with(
        self, markup: Markup, texts: Iterable[str], place: Place | None, label: str | None
    ) -> Iterator[Generated]:
        given, read = tee(texts)
        for text, result in zip(given, self._normalizer.stream(read, label, markup=markup), strict=True):
            found = tokens(text, {}, markup)
            names = {token.start for token in compress(found, self._names.find(text, found))}
            words = []
            for token in result.tokens:
                standard = text[token.start : token.end]
                forms = [
                    Form(token.standard, token.confidence),
                    *(Form(*other) for other in token.alternatives),
                ]
                forms = [Form(standard, 1.0)] if token.start in names else forms
                words.append(GeneratedWord(standard, token.start, token.end, forms))
            yield Generated(text, words, place)
