"""A made-up mirror with the layout of the real one."""

import json
import random
from types import SimpleNamespace

import pytest

from dialect_norm.benchmark import build
from dialect_norm.core import downloads
from dialect_norm.core.catalog import CORPORA

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'
PLACES = "Helsinki-NLP/dialect-topic-model/"
SPEAKERS = {
    "skn": ["SKN34", "SKN01a"],
    "ndc": ["mo_i_rana_02uk", "soemna_15"],
    "archimob": ["1198", "1007"],
    "gos": ["Af-1", "Bm-2"],
}
METADATA = {
    PLACES + "paikat_ja_murteet.csv": "a,b,c,d,e,f,g,h,i,j,k\n"
    "xSKN01a.txxtx,1,a,Kylä,64.9,29.0,Savo,Kainuu,mies,1885,1960\n"
    "xSKN34.txxtx,34,Mäki,59.8,31.1,Kaakko,Inkeri,nainen,1889,1968,\n",
    PLACES + "nor-data-speakers.csv": "SpeakerID,Location_name,Longitude,Latitude\n"
    "mo_i_rana_02uk,Mo i Rana,14.1,66.3\nsoemna_15,Sømna,12.0,65.3\n",
    PLACES + "norwegian_dialects.csv": "SpeakerID,Dialect area,Dialect group,County\n"
    "mo_i_rana_01um,North,Sør,Fylke\n",
    PLACES + "coords43_base_areas.csv": "ID,GMDENAME,ZKX,ZKY,DIALAREA\n"
    "1007,(Dorf),600000,200000,West\n1198,Stadt (SG),700000,100000,Ost\n1300,Tal,650000,250000,Ost\n",
    "liri-uzh/lcpimport_archimob/meta/Metadata.txt": "DocID\tYear of birth\tSex\t"
    "Transcriptor\tTranscription phase\tNormalisation\n"
    "1007\t1912\tf\tA\t1\tmanual\n1198\t1915\tm\tA\t1\tmanual\n1300\t1914\tm\tB\t3\tautomatic",
    "clarinsi/mezzanine_resources/Gos.TEI/Gos-speeches.tsv": "TEXT-ID\tTEXT-REGION\nGos1\tZaplana\n",
    "clarinsi/mezzanine_resources/Gos.TEI/Gos-speakers.tsv": "TEXT-ID\tPRS-ID\tSEX\tAGE\tPERM-RESD\n"
    "Gos1\tAf-1\tženski\t-\tgoriška\nGos1\tBm-2\tmoški\tnad 60 let\t-\n",
}


def said(speaker, split):
    """Six utterances, of which everyone says the third and the fifth."""
    own = "".join(chr(ord("a") + ord(character) % 26) for character in speaker)
    return [
        ["jaa"] if number in (2, 4) else ["X", own, f"{split}longword{'abcdef'[number]}", "ha ni"]
        for number in range(6)
    ]


def norm_file(corpus, split, seed):
    rows = [(speaker, words) for speaker in SPEAKERS[corpus] for words in said(speaker, split)]
    random.Random(seed).shuffle(rows)
    text = "\t\n".join("".join(f"{word}\t {word.upper()}\n" for word in words) for _, words in rows)
    return text, rows


def labelled_sources():
    def everything(speaker):
        return [words for split in ("train", "dev", "test") for words in said(speaker, split)]

    def archimob(speaker):
        turns = "".join(
            f'<u who="person_db#Other" xml:id="d{speaker}-u{number}"><del>f/</del><pause/>'
            + "".join(f'<w normalised="({w.upper()})">{"m***" if w == "X" else w}</w>' for w in words)
            + "</u>"
            for number, words in enumerate(everything(speaker))
        )
        return TEI.format('<u who="interviewer"><w normalised="frage">frag</w></u>' + turns)

    gos = "".join(
        f'<u who="#{speaker}"><seg>'
        + "".join('<gap reason="anon"/>' if w == "X" else f'<w>{w}…<w norm="n"/></w><gap/>' for w in words)
        + "<pc>?</pc></seg></u>"
        for speaker in SPEAKERS["gos"]
        for words in everything(speaker)
    )
    vrt = "".join(
        f'<u id="1" speaker="{speaker}">\n#\t#\n\tog\n'
        + "".join("F1\tF1\n" if w == "X" else f"{w.replace(' ', '_')}\tord\n" for w in words)
        + "</u>\n"
        for speaker in SPEAKERS["ndc"]
        for words in everything(speaker)
    )
    skn = "DocID\trole\toriginal\n" + "".join(
        f"{speaker}_Kyla\tspeaker\tse- , {' ‿'.join(words).replace('ong', 'òŋŋ').replace('rd', 'ʀd')} .\n"
        for speaker in SPEAKERS["skn"]
        for words in everything(speaker)
    )
    return {
        "liri-uzh/lcpimport_archimob/docs/1007.xml": archimob("1007"),
        "liri-uzh/lcpimport_archimob/docs/1198_1.xml": archimob("1198"),
        "liri-uzh/lcpimport_archimob/docs/1300.xml": archimob("1300"),
        "clarinsi/mezzanine_resources/Gos.TEI/Gos/Gos1.xml": TEI.format(gos),
        "Helsinki-NLP/ndc-aligned/aligned/one.vrt": vrt,
        "okuparinen/DialectSpeakerBias/SKN/one.csv": skn,
    }


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The made-up mirror, pinned in place of the real files. `rows[config, split]` is what a file holds."""
    files, rows = METADATA | labelled_sources(), {}
    for corpus in CORPORA.values():
        for config in corpus.configs:
            for split in ("train", "dev", "test"):
                seed = {"a": 42, "b": 1143, "c": 5431}[config[-1]]
                name = f"Helsinki-NLP/dialect-to-standard/data/{config}/{split}.norm"
                files[name], rows[config, split] = norm_file(corpus.name, split, seed)
    folder, pins = tmp_path / "mirror", {}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
        owner, repository, path = name.split("/", 2)
        pinned = pins.setdefault(f"{owner}/{repository}", {"commit": "c0ffee", "files": {}})
        pinned["files"][path] = downloads.blob_id(folder / name)
    (tmp_path / "pins.json").write_text(json.dumps(pins))
    monkeypatch.setattr(build, "PINS", tmp_path / "pins.json")
    monkeypatch.setenv("DIALECT_NORM_SOURCES", str(folder))
    return SimpleNamespace(folder=folder, rows=rows, norm=folder / "Helsinki-NLP/dialect-to-standard/data")
