"""Generating for a typed text, a file or standard input, and writing the result."""

import os
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_writable, is_same_file, note_inputs, protecting_inputs, writing
from dialect_norm.core.progress import notice, progress
from dialect_norm.formats.extensions import EXTENSIONS, UNSUPPORTED
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import split_lines
from dialect_norm.formats.stream import Stream
from dialect_norm.formats.tables.files import TABLES, write_table
from dialect_norm.generation.dialectalizer import Dialectalizer, Tagged
from dialect_norm.generation.generated import Generated
from dialect_norm.generation.places import Location
from dialect_norm.generation.treebank import Treebank
from dialect_norm.maps import MAP_EXTENSIONS, Place


@dataclass(frozen=True)
class OutputOptions:
    """What to give for each line. By default, its likeliest form."""

    n_best: int = 0
    samples: int = 0
    seed: int = 0
    explain: bool = False

    def __post_init__(self) -> None:
        if bool(self.n_best) + bool(self.samples) + self.explain > 1:
            raise DialectNormError("`n_best=`, `samples=` and `explain=True` exclude each other. Give one.")


def asks_for_map(output: Path | None, location: Location | None) -> bool:
    """A picture is always a map, and a table is one where no place is named."""
    suffix = output.suffix.lower() if output else ""
    is_table = EXTENSIONS.get(suffix) in TABLES
    if suffix in MAP_EXTENSIONS and not is_table and location is not None:
        raise DialectNormError(
            f"{output}: a map shows every place. Leave the place out, or write a .txt file."
        )
    return suffix in MAP_EXTENSIONS and location is None


@protecting_inputs()
def dialectalize_input(
    dialectalizer: Dialectalizer,
    source: str | Path | None,
    output: Path | None = None,
    location: Location | None = None,
    output_options: OutputOptions = OutputOptions(),
    options: ReadOptions | None = None,
    overwrite: bool = False,
) -> None:
    """`source` is a file, the text itself, or None for standard input. `output` is text, a table or CoNLL-U."""
    path = _file(source)
    note_inputs(path or "")
    target = EXTENSIONS.get(output.suffix.lower(), "text") if output else "text"
    if output:
        _check_output(output, target, path, overwrite)
    place = dialectalizer.locate(location)
    if place is None and dialectalizer.places:
        notice("No place is named, so all places count alike. Name one with `location=`.")
    elif place is None and location is not None:
        notice(f"{dialectalizer.name}: has no maps, so the place makes no difference.")
    options = options or ReadOptions()
    if isinstance(source, str) and path is None:
        blocks: Iterable[Iterable[str | Tagged]] = [split_lines(source)]
        treebank = None
    else:
        blocks, treebank = _read(path, options)
    results = _generated(dialectalizer, blocks, place, output_options, options.keep)
    if output and target in TABLES:
        write_table(output, *_table(results, output_options), overwrite)
        return
    if target == "conllu" and (
        treebank is None or output_options.n_best or output_options.samples or output_options.explain
    ):
        raise DialectNormError(
            f"{output}: CoNLL-U is written for CoNLL-U input, with the likeliest forms alone."
        )
    with writing(output, overwrite, is_same_file(path, output)) as file:
        if treebank and target == "conllu":
            file.write(treebank.with_dialect(results))
            return
        for text in _texts(results, output_options):
            file.write(text.encode(errors="surrogateescape"))
            if source is None:
                file.flush()


def _file(source: str | Path | None) -> Path | None:
    # Path.is_file raises for a sentence that is too long to be a name.
    if source is None or isinstance(source, Path) or os.path.isfile(source):  # noqa: PTH113
        return None if source is None else Path(source)
    if len(source.split()) == 1 and Path(source).suffix.lower() in EXTENSIONS | UNSUPPORTED:
        raise DialectNormError(f"{source}: no such file.")
    if os.sep in source and os.path.isdir(source):  # noqa: PTH112
        raise DialectNormError(f"{source}: is a folder. Give one file at a time.")
    return None


def _check_output(output: Path, target: str, source: Path | None, overwrite: bool) -> None:
    if target not in ("text", "conllu", *TABLES) or output.suffix.lower() in UNSUPPORTED:
        raise DialectNormError(
            f"{output}: generated dialect is written as .txt, .conllu, or a table such as .csv."
        )
    check_writable(output, overwrite, in_place=target == "conllu" and is_same_file(source, output))


def _read(
    source: Path | None, options: ReadOptions
) -> tuple[Iterable[Iterable[str | Tagged]], Treebank | None]:
    stream = Stream(source, options)
    if stream.format == "conllu":
        treebank = Treebank(stream.path, stream.whole(), options, "none")
        return [treebank.texts()], treebank
    if stream.format != "text":
        raise DialectNormError(
            f"{stream.path}: looks like {stream.format}, and standard text is read as plain text or CoNLL-U. "
            "Save it as one of them, or pass `format=text`."
        )
    return stream.lines(), None


def _generated(
    dialectalizer: Dialectalizer,
    blocks: Iterable[Iterable[str | Tagged]],
    place: Place | None,
    output_options: OutputOptions,
    keep: Sequence[str],
) -> Iterator[Generated]:
    told: set[str] = set()
    # A stream looks ahead for speakers' names, and a typed line is not to wait for that.
    results = chain.from_iterable(
        dialectalizer.stream(texts, place, forms=output_options.n_best, keep=keep) for texts in blocks
    )
    for generated in results if sys.stdout.isatty() else progress(results, "Generating", "lines"):
        for note in generated.notes:
            if note not in told:
                told.add(note)
                notice(note)
        yield generated


def _texts(results: Iterable[Generated], output_options: OutputOptions) -> Iterator[str]:
    chance = random.Random(output_options.seed)
    for number, generated in enumerate(results, 1):
        if output_options.n_best:
            lines = [
                f"{number}\t{probability:.3g}\t{text}"
                for text, probability in generated.n_best(output_options.n_best)
            ]
        elif output_options.samples:
            lines = generated.samples(output_options.samples, chance)
        else:
            lines = [generated.text, *[generated.explanation() + "\n\n"] * output_options.explain]
        yield "".join(line if line.endswith(("\n", "\r")) else line + "\n" for line in lines)


def _table(results: Iterable[Generated], output_options: OutputOptions) -> tuple[list[str], list[list[Any]]]:
    """A row for each text where several are asked for, and otherwise one for each word."""
    chance, rows = random.Random(output_options.seed), list[list[Any]]()
    for number, generated in enumerate(results, 1):
        start = [number, generated.standard.strip()]
        if output_options.n_best:
            rows += [
                [*start, text.strip(), float(f"{p:.4g}")]
                for text, p in generated.n_best(output_options.n_best)
            ]
        elif output_options.samples:
            rows += [[*start, text.strip()] for text in generated.samples(output_options.samples, chance)]
        else:
            for word in generated.words:
                best, *others = word.forms
                alternatives = " | ".join(f"{form.text} {form.probability:.0%}" for form in others[:4])
                steps = "; ".join(map(str, word.steps))
                rows.append(
                    [number, word.standard, best.text, round(best.probability, 4), alternatives, steps]
                )
    names = ["utterance_id", "standard", "dialect", "probability", "alternatives", "rules"]
    return names[: 4 if output_options.n_best else 3 if output_options.samples else 6], rows
