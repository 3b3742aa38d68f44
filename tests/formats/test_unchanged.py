"""All but the new layer is as it was, in the formats of tiers and of binary tables. "tiä" is never speech."""

import random

import openpyxl
import pyarrow as pa
import pytest
from lxml import etree
from openpyxl.styles import Font
from pyarrow import parquet

from tests.formats.test_tiers import eaf, grid

FORMS = {"oon": "olen", "suas": "suossa", "kuari": "kuori", "(.)": "(.)", "kala?": "kala?", "12": "12"}


@pytest.fixture(params=range(3))
def texts(request):
    chance = random.Random(request.param)
    return [
        " ".join(["oon", "suas", *chance.choices(list(FORMS), k=chance.randint(0, 6))])
        for _ in range(chance.randint(4, 8))
    ]


def standard(texts):
    return [" ".join(map(FORMS.get, text.split())) for text in texts]


def without(path, added):
    tree = etree.parse(path)
    for node in tree.xpath(added):
        node.getparent().remove(node)
    return etree.canonicalize(tree, with_comments=True, strip_text=True)


def test_elan(write, annotate, texts):
    path = write("a.eaf", eaf([("orth@A", "A", None, texts), ("ft@A", "A", "orth@A", ["tiä"] * len(texts))]))
    output = annotate(path)
    assert etree.parse(output).xpath("//TIER[@ANNOTATOR]//ANNOTATION_VALUE/text()") == standard(texts)
    added = (
        "//TIER[@ANNOTATOR] | //PROPERTY[@NAME='lastUsedAnnotationId'] | //CONSTRAINT"
        " | //LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID=//TIER[@ANNOTATOR]/@LINGUISTIC_TYPE_REF]"
    )
    assert without(output, added) == without(path, added)


def test_exmaralda(write, annotate, texts):
    def tier(attributes, values):
        events = (f'<event start="T{n}" end="T{n + 1}">{text} </event>' for n, text in enumerate(values))
        return f'<tier speaker="S0" {attributes}>{"".join(events)}</tier>'

    points = "".join(f'<tli id="T{n}" time="{n}.50"/>' for n in range(len(texts) + 1))
    tiers = tier('id="A" category="v" type="t"', texts) + tier('id="B" category="nv" type="d"', ["tiä"])
    path = write(
        "a.exb",
        '<basic-transcription><!-- tiä --><head><speakertable><speaker id="S0"/></speakertable></head>'
        f"<basic-body><common-timeline>{points}</common-timeline>{tiers}</basic-body></basic-transcription>",
    )
    output, added = annotate(path), "//tier[@category='standard']"
    assert [text.strip() for text in etree.parse(output).xpath(f"{added}/event/text()")] == standard(texts)
    assert without(output, added) == without(path, added)


def test_praat(write, annotate, texts):
    tiers = [("orth", texts), ("note", ['"tiä"', "tiä"])]
    output = annotate(write("a.TextGrid", grid(*tiers)))
    assert output.read_text("utf-8") == grid(*tiers, ("orth_standard_by_lookup", standard(texts)))


def test_excel(tmp_path, annotate, texts):
    book = openpyxl.Workbook()
    for row in [["speaker", "text", "note", "start"], *(["tiä", text, "tiä", "=1+1"] for text in texts)]:
        book.active.append(row)
    book.active["B2"].font = Font(bold=True)
    book.create_sheet("tiä")["B3"] = 1.5
    book.save(tmp_path / "a.xlsx")
    old, new = map(openpyxl.load_workbook, (tmp_path / "a.xlsx", annotate(tmp_path / "a.xlsx")))
    assert [cell.value for cell in new.active["E"][1:]] == standard(texts)
    new.active.delete_cols(5)

    def cells(book):
        return [(s.title, c.coordinate, c.value, c.font.b) for s in book for row in s.rows for c in row]

    assert cells(new) == cells(old)


def test_parquet(tmp_path, annotate, texts):
    columns = {"text": texts, "note": ["tiä"] * len(texts), "n": pa.array(range(len(texts)), pa.int8())}
    parquet.write_table(old := pa.table(columns, metadata={"about": "tiä"}), tmp_path / "a.parquet")
    new = parquet.read_table(annotate(tmp_path / "a.parquet"))
    assert new.column(3).to_pylist() == standard(texts)
    assert new.remove_column(3).equals(old) and new.schema.metadata[b"about"] == "tiä".encode()


def test_token_pairs(write, annotate, texts):
    def pairs(form):
        return "".join("".join(f"{w}\t{form(w)}\r\n" for w in text.split()) + "\r\n" for text in texts)

    assert annotate(write("a.norm", pairs(lambda _: "x"))).read_bytes() == pairs(FORMS.get).encode()
