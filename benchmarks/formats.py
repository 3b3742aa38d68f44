"""What each format costs beside plain text, and how that grows: `python benchmarks/formats.py [WORDS]`.

The model is a lookup table, which leaves the reading and writing as most of the time. The file is normalized at
a tenth of the size and at the full size, so a growth near 10 is linear.
"""

import io
import json
import random
import sys
import time
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.annotate import Annotator
from dialect_norm.formats.tables.files import TABLES, table_bytes
from dialect_norm.models.baselines import MostFrequent

Lines = list[list[str]]
LINE_WORDS = 10


def eaf(lines: Lines) -> str:
    """Utterances with a dependent tier of words."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in range(len(lines) + 1))
    value = "<ANNOTATION><{0}_ANNOTATION {1}><ANNOTATION_VALUE>{2}</ANNOTATION_VALUE></{0}_ANNOTATION></ANNOTATION>"
    utterances, words = [], []
    for n, line in enumerate(lines):
        links = f'ANNOTATION_ID="u{n}" TIME_SLOT_REF1="t{n}" TIME_SLOT_REF2="t{n + 1}"'
        utterances.append(value.format("ALIGNABLE", links, " ".join(line)))
        for word in line:
            words.append(value.format("REF", f'ANNOTATION_ID="w{len(words)}" ANNOTATION_REF="u{n}"', word))
    return (
        f"<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>{slots}</TIME_ORDER>"
        f'<TIER TIER_ID="orth@A">{"".join(utterances)}</TIER>'
        f'<TIER TIER_ID="word@A" PARENT_REF="orth@A">{"".join(words)}</TIER></ANNOTATION_DOCUMENT>'
    )


def textgrid(lines: Lines) -> str:
    words = [word for line in lines for word in line]
    head = f'"ooTextFile" "TextGrid" 0 {len(words)} <exists> 1 "IntervalTier" "words" 0 {len(words)} {len(words)}\n'
    return head + "".join(f'{n} {n + 1} "{word}"\n' for n, word in enumerate(words))


def exb(lines: Lines) -> str:
    points = "".join(f'<tli id="T{n}" time="{n}"/>' for n in range(len(lines) + 1))
    events = "".join(
        f'<event start="T{n}" end="T{n + 1}">{" ".join(line)} </event>' for n, line in enumerate(lines)
    )
    return (
        f"<basic-transcription><basic-body><common-timeline>{points}</common-timeline>"
        f'<tier id="A" type="t" category="v">{events}</tier></basic-body></basic-transcription>'
    )


def word(lines: Lines) -> bytes:
    """A run for each word, which is more than Word makes."""
    paragraphs = ("".join(f"<r><t>{word} </t></r>" for word in line) for line in lines)
    with ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", '<R><R Type="officeDocument" Target="word/document.xml"/></R>')
        archive.writestr(
            "word/document.xml", f"<document><body><p>{'</p><p>'.join(paragraphs)}</p></body></document>"
        )
    return data.getvalue()


def files(lines: Lines) -> dict[str, bytes]:
    def wrapped(opening: str, token: str, closing: str) -> str:
        return "".join(opening + "".join(map(token.format, line)) + closing for line in lines)

    texts = {
        "lines.txt": wrapped("", "{} ", "\n"),
        "words.norm": wrapped("", "{0}\t{0}\n", "\t\n"),
        "words.tsv": "word\n" + wrapped("", "{}\n", "\n"),
        "words.eaf": eaf(lines),
        "words.TextGrid": textgrid(lines),
        "lines.exb": exb(lines),
        "words.xml": "<TEI><text>" + wrapped('<u who="#A">', "<w>{}</w>", "</u>\n") + "</text></TEI>",
        "words.conllu": wrapped("", "1\t{}" + "\t_" * 8 + "\n", "\n"),
        "words.vrt": wrapped("<s>\n", "{}\n", "</s>\n"),
        "lines.cha": "@Begin\n" + wrapped("*A:\t", "{} ", ". \x150_900\x15\n"),
        "words.fln": "<folker-transcription>"
        + wrapped("<contribution>", "<w>{}</w>", "</contribution>\n")
        + "</folker-transcription>",
        "lines.vtt": "WEBVTT\n\n" + wrapped("00:01.000 --> 00:02.000\n<v A>", "{} ", "\n\n"),
        "lines.srt": wrapped("1\n00:00:01,000 --> 00:00:02,000\n", "{} ", "\n\n"),
        "whisper.json": json.dumps({"segments": [{"start": 0, "text": " ".join(line)} for line in lines]}),
        "export.txt": "".join(f"orth\tA\t{n}.0\t{n}.9\t{' '.join(line)}\n" for n, line in enumerate(lines)),
        "spans.xml": "<TEI><text>" + wrapped("<u>", '<w norm="a">{}</w>', "</u>\n") + "</text></TEI>",
    }
    rows = [[number, "A", " ".join(line)] for number, line in enumerate(lines)]
    tables = [Path(f"lines.{suffix}") for suffix in TABLES]
    return (
        {name: text.encode() for name, text in texts.items()}
        | {"lines.docx": word(lines)}
        | {path.name: table_bytes(path, ["id", "speaker", "text"], rows) for path in tables}
    )


def main(words: int = 200_000) -> None:
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("aeiouäklmnpstv", k=chance.randint(2, 9))) for _ in range(5000)]
    corpus = Corpus([Utterance([word], [word + "n"]) for word in vocabulary])
    annotator = Annotator(Normalizer(MostFrequent.fit(corpus)), overwrite=True)
    seconds: dict[str, list[float]] = {}
    with TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        # The first round fills the caches and imports each format's library.
        for size in (words // 100, words // 10, words):
            lines = [chance.choices(vocabulary, k=LINE_WORDS) for _ in range(size // LINE_WORDS)]
            for name, data in files(lines).items():
                Path(folder, name).write_bytes(data)
                start = time.process_time()
                annotator.annotate(Path(folder, name), Path(folder, "out", name))
                seconds.setdefault(name, []).append(time.process_time() - start)
    plain = seconds["lines.txt"][-1]
    print(f"{words:,} words; plain text takes {plain:.2f} CPU seconds\n{'file':16}{'× text':>8}{'growth':>8}")
    for name, (_, small, large) in seconds.items():
        print(f"{name:16}{large / plain:8.1f}{large / small:8.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
