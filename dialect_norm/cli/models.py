"""The model that a command's options ask for."""

from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.side_tables import read_character_table, read_word_list
from dialect_norm.normalizer import Normalizer


def load_normalizer(
    model: str,
    device: str,
    word_list: Path | None,
    characters: Path | None,
    encoding: str | None,
    workers: int | None = None,
) -> Normalizer:
    normalizer = Normalizer.from_pretrained(
        model,
        device=device,
        workers=workers,
        word_list=read_word_list(word_list, encoding) if word_list else None,
        character_table=read_character_table(characters, encoding) if characters else None,
    )
    if normalizer.info.reverse:
        raise DialectNormError(f"{model}: goes from the standard to dialect. Run it with `dialectalize`.")
    return normalizer
