"""A document of tiers: its segments, and the annotations of its standard layer."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import groupby

from dialect_norm.core.errors import listing
from dialect_norm.formats.document import LONGEST_RUN, Document, Segment, Tag
from dialect_norm.formats.documents.tier import Annotation, Tier
from dialect_norm.formats.documents.tier_choice import choose_tiers, speech_candidates
from dialect_norm.formats.names import tag_of

PAUSE_SECONDS = 0.7  # a longer silence ends an utterance in a tier of words

Slot = tuple[Tier, Annotation]


class TieredDocument(Document):
    timed = True  # False if no point of the file has a time

    @abstractmethod
    def _read_tiers(self, data: bytes) -> list[Tier]: ...

    @abstractmethod
    def _add_tier(self, source: Tier, model: str) -> Tier: ...

    @abstractmethod
    def _add_annotation(self, layer: Tier, source: Annotation) -> Annotation: ...

    @abstractmethod
    def _set_text(self, annotation: Annotation, text: str) -> None: ...

    def _read(self, data: bytes) -> list[Segment]:
        self._tiers = self._read_tiers(data)
        self.choices = {
            tier.name: tier.filled[0].text for tier in self._tiers if tier.filled and not tier.model
        }
        self._layers = choose_tiers(self.path, self._tiers, self.options, self.layer)
        self._answers: dict[Annotation, list[Annotation]] = {}  # the standard annotations of each spoken one
        self._merged: set[Annotation] = set()  # spoken ones under a standard annotation that began earlier
        self._covered: set[Annotation] = set()  # utterances whose words are taken from a tier of words
        self._phrase_tiers = [tier for tier in speech_candidates(self._tiers) if not tier.by_word]
        segments: list[Segment] = []
        for tier in sorted(self._layers, key=lambda tier: not tier.by_word):
            segments += self._segments(tier, self._layers[tier])
        used = {slot[0] for segment in segments for slot in segment.slots}
        self._layers = {tier: layer for tier, layer in self._layers.items() if tier in used}
        self._describe()
        segments.sort(key=lambda segment: segment.slots[0][1].start)
        return segments

    def _describe(self) -> None:
        layers = [layer for layer in self._layers.values() if layer]
        self.model = next((layer.model for layer in layers), None)
        self.models = [tier.model for tier in self._tiers if tier.model and tier.parent in self._layers]
        left = [t.name for t in self._tiers if t.filled and t not in self._layers and t not in layers]
        self.taken = f"speech from the tiers {listing(tier.name for tier in self._layers)}"
        self.taken += f"; standard from {listing(tier.name for tier in layers)}" if layers else ""
        self.taken += f"; not taken: {listing(left)}" if left else ""
        self.advice = (
            f"Its tiers are: {listing(t.name for t in self._tiers if t.filled)}. Pick one with `standard=`."
        )

    def _segments(self, tier: Tier, layer: Tier | None) -> Iterator[Segment]:
        if layer:
            self._link(tier, layer)
        # Standard sentences over a tier of words make sentence pairs.
        merged, answered = (sum(a in found for a in tier.filled) for found in (self._merged, self._answers))
        by_word = tier.by_word and merged <= answered
        for speaker, group in self._word_groups(tier) if by_word else self._text_groups(tier):
            texts = [annotation.text for annotation in group]
            forms = [self._form(annotation) for annotation in group] if layer else None
            slots = [(tier, annotation) for annotation in group]
            if not by_word:
                texts, forms, slots = [" ".join(texts)], forms and forms[:1], slots[:1]
            times = (round(group[0].start, 6), round(group[-1].end, 6)) if self.timed else (None, None)
            yield Segment(f"{tier.name}:{group[0].id}", texts, by_word, slots, forms, speaker, *times)

    def _link(self, tier: Tier, layer: Tier) -> None:
        by_id = {annotation.id: annotation for annotation in tier.filled}
        by_span = {(annotation.start, annotation.end): annotation for annotation in tier.filled}
        for answer in layer.annotations:
            exact = by_id.get(answer.parent or "") or by_span.get((answer.start, answer.end))
            if not answer.text.strip() and not (layer.model and exact):
                continue
            spoken = [exact] if exact else tier.under(answer)
            if spoken:
                self._answers.setdefault(spoken[0], []).append(answer)
                self._merged.update(spoken[1:])

    def _form(self, spoken: Annotation) -> str | None:
        if spoken in self._answers:
            return " ".join(answer.text for answer in self._answers[spoken])
        return "" if spoken in self._merged else None

    def _text_groups(self, tier: Tier) -> Iterator[tuple[str | None, list[Annotation]]]:
        groups: list[list[Annotation]] = []
        for annotation in tier.filled:
            if groups and annotation in self._merged and annotation not in self._answers:
                groups[-1].append(annotation)
            elif annotation not in self._covered:
                groups.append([annotation])
        return ((tier.speaker, group) for group in groups)

    def _word_groups(self, tier: Tier) -> Iterator[tuple[str | None, list[Annotation]]]:
        """The words of each utterance: by a tier of utterances if there is one, or else by pauses."""
        above = set(tier.ancestors())
        phrase_tiers = [t for t in self._phrase_tiers if t in above or t.speaker == tier.speaker]
        phrase_tiers = phrase_tiers or [
            t for t in self._phrase_tiers if tier.role and None in (t.speaker, tier.speaker)
        ]

        def utterance(word: Annotation) -> tuple[str | None, object]:
            for phrases in phrase_tiers:
                for phrase in phrases.under(word):
                    self._covered.add(phrase)
                    return tier.speaker or phrases.speaker, phrase
            return tier.speaker, word.parent

        for (speaker, phrase), words in groupby(tier.filled, utterance):
            group: list[Annotation] = []
            for word in words:
                if (
                    group
                    and not phrase
                    and (word.start - group[-1].end > PAUSE_SECONDS or len(group) == LONGEST_RUN)
                ):
                    yield speaker, group
                    group = []
                group.append(word)
            yield speaker, group

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        source = segment.slots[0][0]
        tiers = [
            tier
            for tier in self._tiers
            if tag_of(tier.name) == tag and tier.speaker in (source.speaker, None)
        ]
        words = [word for _, word in segment.slots if tiers]
        return [" ".join(found.text for tier in tiers for found in tier.under(word)) for word in words]

    def _add_layer(self, model: str) -> None:
        self._answers.clear()
        for source in self._layers:
            layer = self._layers[source] = self._add_tier(source, model)
            self._tiers.append(layer)

    def _write(self, slot: Slot, form: str) -> None:
        source, spoken = slot
        layer = self._layers[source]
        assert layer is not None
        if spoken not in self._answers:
            self._answers[spoken] = [self._add_annotation(layer, spoken)]
        for position, answer in enumerate(self._answers[spoken]):
            self._set_text(answer, "" if position else form)
