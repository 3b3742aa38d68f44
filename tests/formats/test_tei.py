import os
import shutil
import subprocess

import pytest
from lxml import etree

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, open_document, read_corpus

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>t</title></titleStmt><publicationStmt><p/></publicationStmt>"
    "<sourceDesc><p/></sourceDesc></fileDesc>{}</teiHeader>"
)
TIMELINE = (
    '<timeline unit="s"><when xml:id="T0"/><when xml:id="T1" interval="3" since="#T0"/>'
    '<when xml:id="T2" interval="7" since="#T0"/></timeline>'
)
BLOCK = '<annotationBlock who="#A" start="#T0" end="#T2">{}</annotationBlock>'
BODIES = {
    "words": '<u who="#A"><w>oon</w><pause/><w>suas</w></u>',
    "taken": '<div><u><seg><w norm="on">oon</w><w xml:id="w2">suas</w></seg></u></div>',
    "text": '<u who="#A">oon <pause/>suas</u>',
    "mixed": "<u><w>oon</w></u><u>suas</u>",
    "block": BLOCK.format("<u>oon suas</u>"),
    "prose": "<p>oon</p><lg><l>suas</l></lg>",
}


def tei(body, description=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER.format(description)}'
        f"<text>{TIMELINE}<body>{body}</body></text></TEI>"
    )


def forms(path, layer="model"):
    return [form for segment in open_document(path, layer=layer).segments for form in segment.standard]


def test_a_valid_file_stays_valid_through_two_runs(write, annotate):
    if not (shutil.which("jing") and os.environ.get("DIALECT_NORM_TEI_SCHEMA")):
        pytest.skip("needs jing, and tei_all's RELAX NG schema in DIALECT_NORM_TEI_SCHEMA")
    schema = etree.parse(os.environ["DIALECT_NORM_TEI_SCHEMA"])
    word = schema.find('.//{*}element[@name="w"]')
    if schema.find('.//{*}attribute[@name="join"]') is None:  # Releases before 3.3 lack the word attributes.
        namespace = word.tag.removesuffix("element")
        etree.SubElement(etree.SubElement(word, namespace + "optional"), namespace + "attribute", name="norm")
    files = [write("invalid.xml", tei('<u norm="olen">oon</u>'))]
    for name, body in BODIES.items():
        files.append(write(f"{name}.xml", tei(body)))
        files.append(annotate(files[-1]))
        files.append(annotate(files[-1], f"{name}2.xml", again=True))
    run = subprocess.run(
        ["jing", write("tei.rng", etree.tostring(schema)), *files], capture_output=True, text=True
    )
    assert {line.partition(":")[0] for line in run.stdout.splitlines()} == {str(files[0])}, run.stdout


@pytest.mark.parametrize("name", BODIES)
def test_the_layer_is_read_back_at_the_same_addresses(write, annotate, name):
    path = write("a.xml", tei(BODIES[name]))
    output = annotate(path)
    assert " ".join(forms(output)) == "olen suossa"
    before, after = ([(s.address, s.dialect) for s in open_document(p).segments] for p in (path, output))
    assert before == after
    tree = etree.parse(output)
    spoken = {f"#{node.xpath('string(@xml:id)')}": "".join(node.itertext()) for node in tree.iter()}
    pairs = [(spoken[span.get("from")], span.text) for span in tree.iter("{*}span")]
    assert [" ".join(side) for side in zip(*pairs, strict=True)] == ["oon suas", "olen suossa"] * (
        name != "words"
    )


def test_the_attributes_of_the_first_release_are_read_and_corrected(write):
    stamp = (
        '<encodingDesc><appInfo><application ident="dialect-norm" version="0.1.0" n="standard">'
        "<label>dialect-norm 0.1.0, model fin</label></application></appInfo></encodingDesc>"
    )
    path = write("a.xml", tei('<u><w norm="on" standard="olen">oon</w></u><u standard="tie">tiä</u>', stamp))
    document = open_document(path, layer="model")
    assert (document.model, forms(path)) == ("fin", ["olen", "tie"])
    document.set_standard(document.segments[1], ["polku"])
    assert etree.fromstring(document.to_bytes()).xpath("//@standard") == ["olen", "polku"]


@pytest.mark.parametrize(
    "spans",
    [
        '<span from="#a" to="#a">olen</span><span target="#b">suossa</span>',
        '<span from="a" to="b">olen suossa</span>',
        '<span target="#u">olen suossa</span>',
        '<span from="#T0" to="#T1">olen</span><span from="#T1" to="#T2">suossa</span>',
    ],
)
def test_a_persons_spans_are_the_standard_layer(write, spans):
    words = '<u xml:id="u"><w xml:id="a">oon</w><anchor synch="#T1"/><w xml:id="b">suas</w></u>'
    path = write("a.xml", tei(BLOCK.format(f'{words}<spanGrp type="norm">{spans}</spanGrp>')))
    assert list(read_corpus(path).pairs()) == [("oon", "olen"), ("suas", "suossa")]
    document = open_document(path)
    document.set_standard(document.segments[0], [None, "<rämeellä>"])
    assert forms(write("b.xml", document.to_bytes()), "any") == ["olen", "<rämeellä>"]


def test_an_element_parts_words_unless_it_can_stand_inside_one(write):
    body = (
        '<u>oon<pause/>suas<gap>...</gap>pi<anchor synch="#T1"/>ä<lb break="no"/>ni<vocal/>t<hi>iä</hi></u>'
    )
    assert open_document(write("a.xml", tei(body))).segments[0].dialect == ["oon suas piäni tiä"]


@pytest.mark.parametrize(
    "turn",
    [
        '<seg><w>oon</w></seg><anchor synch="#T1"/><seg><w>suas</w></seg>',
        '<seg><w>oon</w><anchor synch="#T1"/></seg><seg><w>suas</w></seg>',
        '<seg><w>oon</w></seg><seg><anchor synch="#T1"/><w>suas</w></seg>',
    ],
)
def test_anchors_time_the_stretches_of_a_turn(write, turn):
    segments = open_document(write("a.xml", tei(BLOCK.format(f"<u>{turn}</u>")))).segments
    assert [(segment.start, segment.end) for segment in segments] == [(0, 3), (3, 7)]


def test_repeated_ids_keep_their_own_forms(write, annotate):
    body = '<u xml:id="u"><w xml:id="w">oon</w><w xml:id="w">suas</w></u><u xml:id="u">tiä</u>'
    assert forms(annotate(write("a.xml", tei(body)))) == ["olen", "suossa", "tie"]


def test_other_xml_with_paragraphs_is_refused(write):
    with pytest.raises(DialectNormError, match="root <article>"):
        open_document(write("a.xml", "<article><p>oon suas</p></article>"))


def test_the_row_of_a_recording_serves_its_parts(write):
    table = write("who.txt", "DocID\tSpeakerID\tDialect area\n4\tKa4\tWest\n41\tKa4\tNorth\n")
    body = '<u who="db#Ka4"><w norm="olen">oon</w></u>'
    corpora = [
        read_corpus(write(name, tei(body)), ReadOptions(speakers=table))
        for name in ("4_3.xml", "41_1.xml", "42.xml")
    ]
    assert [corpus.utterances[0].dialect_area for corpus in corpora] == ["West", "North", None]
