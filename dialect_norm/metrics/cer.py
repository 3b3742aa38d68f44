"""Character error rate."""

from dialect_norm.metrics.answers import Layer
from dialect_norm.metrics.edit_rate import EditRate


class CER(EditRate):
    """Character edits for each hundred characters of the references, spaces counted."""

    key, name = "cer", "CER"
    settings = "case:mixed|level:corpus|space:yes"

    def units(self, layer: Layer) -> list[str]:
        return layer.sentences
