"""Real files come back whole, as readers other than ours see them."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import conllu
import openpyxl
import pympi
import pytest
from praatio import textgrid

from dialect_norm import Normalizer
from dialect_norm.annotate import Annotator
from dialect_norm.formats import open_document, read_corpus
from dialect_norm.formats.documents.norm import read_norm
from dialect_norm.models.baselines import MostFrequent
from dialect_norm.text.words import split_words

ARCHIMOB = "liri-uzh/lcpimport_archimob/docs/1083_3.xml"
GOS = "clarinsi/mezzanine_resources/Gos.TEI/Gos/Gos269.xml"
NDC = "Helsinki-NLP/ndc-aligned/aligned/tana_01um-ov.vrt"


@pytest.fixture
def annotated(toy_corpus, tmp_path):
    """The file with a layer in which every word has an x added, and which reads back as training data."""

    def annotated(path):
        segments = open_document(path, layer="none").segments
        words = {word for s in segments for text in s.dialect for word in split_words(text, speaker=False)}
        # A single letter is left alone: grown to a word, it would rightly shed its apostrophe.
        word_list = {word.lower(): word.lower() + "x" for word in words if word.isalpha() and len(word) > 1}
        output = tmp_path / path.name
        Annotator(Normalizer(MostFrequent.fit(toy_corpus), word_list=word_list)).annotate(path, output)
        if path.suffix != ".txt":
            read = open_document(output, layer="model").segments
            assert [(s.address, s.dialect) for s in read] == [(s.address, s.dialect) for s in segments]
            assert all(None not in s.standard for s in read) and any(s.standard != s.dialect for s in read)
            assert read_corpus(output).token_count
        return output

    return annotated


def unmarked(text):
    return text.lower().replace("x", "")


def without(path, is_new, attribute=None):
    """The document as canonical XML, less the new elements and attribute."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    root = ElementTree.parse(path, parser).getroot()
    for parent in root.iter():
        parent[:] = [child for child in parent if not is_new(child)]
        parent.attrib.pop(attribute, None)
    return ElementTree.canonicalize(ElementTree.tostring(root), with_comments=True, strip_text=True)


@pytest.mark.parametrize(
    ("name", "speech"),
    [
        ("komi_izva.eaf", {"word@JAI-M-1939", "word@NTP-M-1986"}),
        ("komi_small.eaf", {"orth@S1", "orth@S2"}),
        ("spanish_sync.eaf", {"TeaF-Julieta", "StuL2"}),
    ],
)
def test_elan(transcripts, annotated, name, speech):
    output = annotated(transcripts / name)
    before, after = pympi.Eaf(transcripts / name), pympi.Eaf(output)
    new = {
        after.tiers[tier][2]["PARENT_REF"]: after.tiers[tier][1]
        for tier in after.tiers.keys() - before.tiers.keys()
    }
    assert new.keys() == speech
    for tier, annotations in new.items():
        aligned, referring = before.tiers[tier][:2]
        spoken = {key: a[2] for key, a in aligned.items()} | {key: a[1] for key, a in referring.items()}
        assert {a[0]: unmarked(a[1]) for a in annotations.values()} == {
            k: unmarked(v) for k, v in spoken.items()
        }
        assert not annotations.keys() & before.annotations.keys()
    assert dict(after.properties)["lastUsedAnnotationId"] == str(
        max(int(key[1:]) for key in after.annotations)
    )

    def is_new(node):
        names = node.get("LINGUISTIC_TYPE_REF"), node.get("LINGUISTIC_TYPE_ID"), node.get("NAME")
        return "standard" in names or "lastUsedAnnotationId" in names

    assert without(output, is_new) == without(transcripts / name, is_new)


@pytest.mark.parametrize(
    ("name", "speech"),
    [
        ("czech_long_utf16", [3]),
        ("mary_short", [1]),
        ("newlines_long", [0]),
        ("same_tier_names", [0, 1, 2]),
        ("spanish_argentina", [0, 1]),
    ],
)
def test_textgrid(transcripts, annotated, name, speech):
    path = transcripts / f"{name}.TextGrid"
    before, after = (
        list(textgrid.openTextgrid(file, True, "silence", "rename").tiers) for file in (path, annotated(path))
    )
    assert after[: len(before)] == before
    for position, tier in zip(speech, after[len(before) :], strict=True):
        own, spoken = (
            [(a, b, unmarked(label)) for a, b, label in t.entries] for t in (tier, before[position])
        )
        assert own == spoken


@pytest.mark.parametrize(("name", "events"), [("overlap.exb", 21), ("sparse_times.exb", 4)])
def test_exmaralda(transcripts, annotated, name, events):
    output = annotated(transcripts / name)
    assert len(ElementTree.parse(output).findall(".//tier[@category='standard']/event")) == events
    assert without(output, lambda node: node.get("category") == "standard") == without(
        transcripts / name, lambda _: False
    )


@pytest.mark.parametrize("name", ["low_saxon.conllu", "swiss_german.conllu"])
def test_conllu(transcripts, annotated, name):
    before, after = (
        conllu.parse(p.read_text("utf-8")) for p in (transcripts / name, annotated(transcripts / name))
    )
    del after[0].metadata["Standard_by"]
    for sentence in after:
        for token in sentence:
            assert (token["misc"] or {}).pop("Standard", None) or isinstance(token["id"], int)
            token["misc"] = token["misc"] or None
    assert after == before


def test_tables(transcripts, annotated):
    def rows(path):
        return list(csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))

    path = transcripts / "italian_bologna.vert.tsv"
    after = rows(annotated(path))
    assert [row[:-1] for row in after] == rows(path)
    assert [unmarked(row[-1]) for row in after[1:]] == [unmarked(row[4]) for row in after[1:]]
    before, book = map(
        openpyxl.load_workbook, (transcripts / "tokens.xlsx", annotated(transcripts / "tokens.xlsx"))
    )
    for sheet in before:
        assert [row[: sheet.max_column] for row in book[sheet.title].values] == list(sheet.values)
        assert book[sheet.title].merged_cells == sheet.merged_cells
    assert book["data"]["G5"].value == "inx"


def assert_vrt_is_whole(path, output):
    lines = output.read_text("utf-8").split("\n")[1:]
    assert [line.rpartition("\t")[0] or line for line in lines] == path.read_text("utf-8").split("\n")


def test_vrt_and_text(transcripts, annotated):
    assert_vrt_is_whole(transcripts / "komi.vrt", annotated(transcripts / "komi.vrt"))
    path = transcripts / "ndc_aal.txt"
    before, after = (file.read_bytes().decode() for file in (path, annotated(path)))
    assert unmarked(after) == unmarked(before) and after != before
    assert [line.split()[:1] for line in after.splitlines()] == [
        line.split()[:1] for line in before.splitlines()
    ]


@pytest.mark.parametrize(("name", "attribute"), [(ARCHIMOB, "norm"), (GOS, None)])
def test_tei(sources, annotated, name, attribute):
    output = annotated(sources / name)
    assert without(
        output, lambda node: str(node.tag).endswith(("encodingDesc", "spanGrp")), attribute
    ) == without(sources / name, lambda _: False)
    assert list(read_corpus(output).pairs()) == list(read_corpus(sources / name).pairs())


def test_ndc(sources, annotated):
    assert_vrt_is_whole(sources / NDC, annotated(sources / NDC))
    assert {utterance.speaker for utterance in read_corpus(sources / NDC)} == {"tana_01um", "ov"}


def test_tei_gives_the_benchmarks_pairs(sources):
    files = Path(sources, "Helsinki-NLP/dialect-to-standard/data/gos1a").glob("*.norm")
    known = {pair for file in files for utterance in read_norm(file) for pair in utterance.pairs()}
    # The benchmark has one of this conversation's two speakers.
    pairs = [pair for u in read_corpus(sources / GOS) if u.speaker == "Am-prij-02168" for pair in u.pairs()]
    assert sum(pair in known for pair in pairs) > 0.99 * len(pairs) > 300


def test_other_varieties_are_read_with_no_option(sources):
    ridges = read_corpus(sources / "coastalcph/histnorm/datasets/historical/german", split="dev")
    assert (len(ridges), ridges.token_count) == (670, 11329)
    assert len(read_corpus(sources / "ConseggioLigure/data/normalization/casaccia.raw")) > 300
