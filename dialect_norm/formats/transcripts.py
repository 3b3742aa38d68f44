"""A file with all the standard forms that it has: a person's, and a model's beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dialect_norm.formats.document import Document, Segment, has_letters
from dialect_norm.formats.opening import open_document

Forms = Sequence[str | None]


@dataclass
class Transcript:
    """`document` has the layer that corrections go to: the model's, where a person has written another."""

    document: Document
    _other: dict[str, Segment] = field(default_factory=dict)  # the person's layer beside the model's

    @classmethod
    def of(cls, document: Document) -> "Transcript":
        """`document` is open with any layer."""
        if document.models and not document.model:
            ours = open_document(document.path, document.options, "model")
            if ours.model:
                return cls(ours, {segment.address: segment for segment in document.segments})
        return cls(document)

    def human_forms(self, segment: Segment) -> Forms:
        """The forms in a layer that is a person's. Text and .norm files do not say who wrote theirs."""
        is_human = self.document.keeps_source and not self.document.model
        source = segment if is_human else self._other.get(segment.address)
        if source and source.standard and source.dialect == segment.dialect:
            return source.standard
        return [None] * len(segment.dialect)

    def forms(self, segment: Segment) -> Forms:
        """A person's form where there is one, or else the model's, or None."""
        if not (self._other and segment.standard):
            return segment.standard or [None] * len(segment.dialect)
        pairs = zip(self.human_forms(segment), segment.standard, strict=True)
        return [ours if theirs is None else theirs for theirs, ours in pairs]


def has_gap(segment: Segment, forms: Forms) -> bool:
    """Whether a word of the segment has no standard form."""
    return None in forms and any(
        form is None and has_letters(text) for text, form in zip(segment.dialect, forms, strict=True)
    )
