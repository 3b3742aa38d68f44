"""What the lexicon commands share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import Group, output_option
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice

if TYPE_CHECKING:
    from dialect_norm.lexicon import Inducer, Lexicon, Search

Dictionaries = Annotated[
    list[Path],
    Argument(metavar="DICTIONARY...", help="Apertium .dix, FreeDict TEI or tables, or folders of them."),
]
Source = Annotated[str, Option("--source", "-s", metavar="CODE", help="The source language, as es or spa.")]
Output = Annotated[
    Path,
    output_option(
        "FILE", "A .tsv, .csv, .xlsx, .jsonl, .parquet or .dix file, or a folder for a Hub dataset."
    ),
]
Method = Annotated[
    str, Option("--method", metavar="NAME", help="ranker, pivot, otic, cycle, path or neural.")
]
Threshold = Annotated[
    float | None,
    Option(
        "--threshold", metavar="P", min=0, max=1, help="The least confidence. By default the method's own."
    ),
]


def codes(given: Sequence[str] | None) -> list[str]:
    """The languages of an option that is repeated or holds commas."""
    from dialect_norm.lexicon.languages import language_of

    return list(dict.fromkeys(language_of(code) for text in given or () for code in text.split(",") if code))


@dataclass
class InferenceOptions:
    """How entries are inferred. Each field is an option."""

    threshold: Threshold = None
    pivots: Annotated[
        list[str] | None,
        Option("--pivot", metavar="CODE", help="Pass only through this language. Can be repeated."),
    ] = None
    length: Annotated[
        int, Option(metavar="N", help="The most dictionaries on a path, for --method path.")
    ] = 4
    model: Annotated[
        Path | None, Option("--model", "-m", metavar="DIR", help="A model from `lexicon train`.")
    ] = None
    lemmas: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="More words for the model: a monolingual .dix or list, or a folder."),
    ] = None
    n_best: Annotated[int, Option(metavar="N", min=1, max=100, help="The model's candidates for a word.")] = (
        10
    )
    encoding: options.Encoding = None

    def search(self, method: str, new_only: bool = False) -> "Search":
        from dialect_norm.lexicon import Search

        return Search(method, self.threshold, codes(self.pivots), self.length, self.n_best, new_only)

    def inducer(self, dictionaries: Sequence[Path], leave_out: Sequence[Path] = ()) -> "Inducer":
        from dialect_norm.lexicon import Graph, Inducer, read_lemmas

        if not self.model:
            if self.lemmas:
                raise DialectNormError("--lemmas serves a neural model. Pass --model too.")
            return Inducer(Graph.read(dictionaries, self.encoding, leave_out))

        from dialect_norm.lexicon.neural.model import MultiWayModel

        network, listed = (
            MultiWayModel.from_pretrained(self.model),
            read_lemmas(self.lemmas or (), self.encoding),
        )
        return Inducer(Graph.read(dictionaries, self.encoding, leave_out), network, listed)


Inference = Annotated[InferenceOptions, Group(InferenceOptions)]


def write_and_tell(
    lexicons: Sequence["Lexicon"], output: Path, threshold: float | None, overwrite: bool
) -> None:
    from dialect_norm.lexicon import write_lexicons
    from dialect_norm.lexicon.inference.induction import GIVEN

    written = write_lexicons(lexicons, output, overwrite)
    for lexicon in lexicons:
        least = lexicon.threshold if threshold is None else threshold
        given = sum(entry.evidence == GIVEN for entry in lexicon.entries)
        notice(
            f"Entries from {lexicon.source} to {lexicon.target}: {len(lexicon):,}"
            + (f", with a confidence of {least:.2g} or more." if least else ".")
            + (
                f" Your own dictionary of this pair gave {given:,}; --new-only leaves those out."
                if given
                else ""
            )
        )
    notice(f"Wrote {', '.join(map(str, written))}.")


def earlier_results(outputs: Sequence[Path]) -> list[Path]:
    """Those that a folder of dictionaries is read without. Any other file of such a name is an input."""
    from dialect_norm.formats.results import is_result

    return [path for path in outputs if path.is_dir() or is_result(path)]
