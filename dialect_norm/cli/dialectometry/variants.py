"""`dialect-norm variants`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.dialectometry.shared import Output, Run
from dialect_norm.cli.options import Sites
from dialect_norm.core.errors import DialectNormError


def variants(
    run: Run,
    corpus: options.CorpusArgument,
    standard: Annotated[
        str | None, Option(metavar="LETTERS", help="The standard letters, such as ck.")
    ] = None,
    context: Annotated[
        str, Option(metavar="PATTERN", help="Their neighbours: V_V, #_ (word start), _# (word end), _C, n_.")
    ] = "",
    word: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="A whole standard word or phrase. Several count as one."),
    ] = None,
    variant: Annotated[
        str | None, Option(metavar="FORM", help="Only this variant. 0 is a lost sound.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="With no --standard: list so many features.")] = 30,
    whole_words: Annotated[bool, Option("--whole-words", help="With no --standard: discover words.")] = False,
    atlas: Annotated[Path | None, Option(metavar="TABLE", help="An atlas map to compare with.")] = None,
    sites: Sites = None,
    matches: Annotated[
        Path | None, Option(metavar="TABLE", help="Variants of the corpus, and the atlas's for each.")
    ] = None,
    layer: Annotated[str | None, Option("--layer", metavar="NAME", help=options.LAYER)] = None,
    output: Output = None,
) -> None:
    """Count and map p(variant | standard). With no --standard, find the features that pattern in space."""
    if standard is not None and word:
        raise DialectNormError("--standard takes letters, and --word whole words. Give one of them.")
    if context and standard is None:
        raise DialectNormError("--context describes the letters of --standard. Pass that too.")
    discovering = standard is None and not word
    if discovering and (variant or atlas):
        raise DialectNormError("--variant and --atlas need a variable. Pass --standard or --word.")
    if (whole_words and not discovering) or (variant and atlas) or ((sites or matches) and not atlas):
        raise DialectNormError(
            "--whole-words goes with neither --standard nor --word, --variant not with --atlas, "
            "and --sites and --matches only with --atlas."
        )

    from dialect_norm import dialectometry
    from dialect_norm.dialectometry.reporting.output import MAPPED, TABULAR
    from dialect_norm.formats.side_tables import read_word_list
    from dialect_norm.maps import read_atlas

    outputs, paths = run.outputs, output or ()
    outputs.check((".html", *TABULAR) if discovering else MAPPED, *paths)
    mapped = read_atlas(atlas, sites, run.encoding) if atlas else None
    matched = read_word_list(matches, run.encoding) if matches else None
    survey = run.survey(run.corpus(corpus))
    if discovering:
        discovery = dialectometry.discover(survey, top, whole_words)
        outputs.write(
            *paths, table=discovery.table, picture=lambda: [discovery.table(), *discovery.maps().values()]
        )
        print(discovery.table())
        return
    found = (
        dialectometry.word_variants(survey, word)
        if word
        else dialectometry.letter_variants(survey, standard or "", context)
    )
    if mapped:
        compared = dialectometry.compare_with_atlas(found, mapped, matched)
        outputs.write(*paths, table=compared.table, picture=compared.map)
        print(compared.match_table(), compared, sep="\n\n")
    else:
        outputs.write(*paths, table=lambda: found.table(variant), picture=lambda: found.map(variant))
        print(found.overall() if paths else found.table(variant))
