"""`dialect-norm align`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.alignment.settings import AlignSettings, Method, Symmetrization, Unit
from dialect_norm.cli import options
from dialect_norm.cli.command import WRITTEN, output_option
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice

_GROUPS = "speaker, location, area, file, or a speaker fact"


def align(
    reading: options.Reading,
    corpus: options.CorpusArgument,
    output: Annotated[
        Path | None, output_option("FILE", ".txt to read, .pharaoh for links, or a table.")
    ] = None,
    method: Annotated[Method, Option(metavar="NAME", help=f"{', '.join(Method)}.")] = Method.PMI_PLUS,
    adjacent_identicals: Annotated[
        bool, Option("--adjacent-identicals", help="Link both letters of a doubled one.")
    ] = False,
    digraphs: Annotated[
        bool, Option("--digraphs", help="Link both letters of a digraph or diphthong.")
    ] = False,
    symmetrize: Annotated[
        Symmetrization, Option(metavar="NAME", help=f"{', '.join(Symmetrization)}.")
    ] = Symmetrization.GROW_DIAG_FINAL_AND,
    unit: Annotated[Unit, Option(help="Align word by word, or whole utterances.")] = Unit.WORD,
    train_by: Annotated[
        str | None, Option(metavar="GROUP", help=f"Train an aligner for each {_GROUPS}.")
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Lower both layers first.")] = False,
    pharaoh: Annotated[bool, Option("--pharaoh", help="Print Pharaoh links instead of the view.")] = False,
    faults: Annotated[bool, Option("--faults", help="Print only the four faults.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print only the four faults, as JSON.")] = False,
    phrases: Annotated[
        Path | None,
        Option(metavar="PATH", help="Write a phrase table: Moses's format, or a table such as .csv."),
        WRITTEN,
    ] = None,
    by: Annotated[str | None, Option(metavar="GROUP", help=f"A phrase table for each {_GROUPS}.")] = None,
    longest: Annotated[int, Option(min=1, max=20, metavar="N", help="The characters of a phrase.")] = 5,
    min_count: Annotated[int, Option(min=1, metavar="N", help="Keep the phrases seen so often.")] = 1,
    config: options.Config = None,
    split: Annotated[str, Option(metavar="NAME", help="train, validation, test or all.")] = "all",
    overwrite: options.Overwrite = False,
) -> None:
    """Link dialect characters to standard ones, and extract phrase tables."""
    if by and not phrases:
        raise DialectNormError("--by groups phrase tables. Add --phrases PATH, or use --train-by.")
    if phrases and unit != Unit.WORD:
        raise DialectNormError("phrases are taken from words. Leave out --unit, or --phrases.")
    if pharaoh and (output or faults or as_json):
        raise DialectNormError("--pharaoh prints links and nothing else. For a file, use -o NAME.pharaoh.")

    from dialect_norm.alignment import views
    from dialect_norm.alignment.corpus_links import align_corpus, group_utterances
    from dialect_norm.alignment.faults import count_faults
    from dialect_norm.formats import alignments, read_corpus

    by = None if by == "corpus" else by
    if output:
        alignments.check_links_path(output, overwrite)
    if phrases:
        alignments.check_phrases_path(phrases, by, overwrite)
    read = read_corpus(corpus, reading, config=config, split=split)
    group_utterances(read.utterances, by)  # an unknown group is refused before the long work
    settings = AlignSettings(method, adjacent_identicals, digraphs, symmetrize, unit)
    aligned = align_corpus(read, settings, train_by=train_by, lowercase=lowercase)
    if output:
        alignments.write_links(aligned, output, overwrite)
    if phrases:
        alignments.write_phrases(
            alignments.phrase_tables(aligned, by, longest, min_count), phrases, by, overwrite
        )
    if pharaoh or not (output or phrases or faults or as_json):
        lines = views.pharaoh_lines(aligned) if pharaoh else views.view_lines(aligned)
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
        sys.stdout.buffer.flush()
    found = count_faults(aligned)
    (print if faults or as_json else notice)(json.dumps(asdict(found)) if as_json else str(found))
