"""Word error rate."""

from dialect_norm.metrics.answers import Layer
from dialect_norm.metrics.edit_rate import EditRate


class WER(EditRate):
    """Word edits for each hundred words of the references."""

    key, name = "wer", "WER"
    settings = "case:mixed|level:corpus"

    def units(self, layer: Layer) -> list[list[str]]:
        return layer.words
