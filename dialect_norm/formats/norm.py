"""`.norm` files: a line is `dialect<TAB>standard`, and a blank line ends an utterance."""

from pathlib import Path

from dialect_norm.corpus import Utterance
from dialect_norm.formats.decoding import read_text


def read_norm(path: str | Path, encoding: str | None = None) -> list[Utterance]:
    """The file's tokens as they are, without padding. With no second column, `standard` is None."""
    text, _ = read_text(Path(path), encoding)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Most lines repeat, so each distinct one is parsed and stored once.
    pairs = {line: _pair(line) for line in set(lines)}
    has_standard = any(standard for _, standard in pairs.values())
    utterances: list[Utterance] = []
    dialect: list[str] = []
    standard: list[str] = []
    for source, target in map(pairs.__getitem__, lines):
        if source:
            dialect.append(source)
            standard.append(target)
        elif target and standard:
            standard[-1] = f"{standard[-1]} {target}".lstrip()
        elif dialect:
            utterances.append(Utterance(dialect, standard if has_standard else None))
            dialect, standard = [], []
    if dialect:
        utterances.append(Utterance(dialect, standard if has_standard else None))
    return utterances


def _pair(line: str) -> tuple[str, str]:
    dialect, standard, *_ = (*line.split("\t"), "")
    return " ".join(dialect.split()), " ".join(standard.split())
