import conllu
import pytest
from lxml import etree

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, open_document, read_corpus
from dialect_norm.formats.documents.norm import read_norm

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc/></teiHeader><text><body>
<timeline unit="ms"><when xml:id="t0"/><when xml:id="t1" interval="1500" since="#t0"/>
<when xml:id="t2" interval="500" since="#t1"/></timeline>{}</body></text></TEI>"""
WORDS = (
    '<u who="db#A" start="#t0" end="#t2"><w>oon</w><vocal><desc>tiä</desc></vocal><!-- c --><w>suas</w></u>'
)
SPLIT_AND_MERGED = """<u who="#B" start="#t0" end="#t2"><seg synch="#t0"><w>talo</w><pc>?</pc></seg>
<seg synch="#t1"><w>moon<w norm="minä"/><w norm="olen"/></w>
<w norm="suossa"><w>sua</w><w>s</w></w></seg></u>"""


def token(number, form, misc="_"):
    return "\t".join([number, form, *"_______", misc]) + "\n"


CONLLU = (
    "# speaker = A\n# text = Oon suas|.\n"
    + token("1", "Oon")
    + token("2-3", "suas", "SpaceAfter=No")
    + token("2", "sua")
    + token("3", "s")
    + token("3.1", "tiä")
    + token("4", "|")
    + "\n"
)
VRT = (
    '<text><u who="A" place="Ylä">\n1\toon\tV\n<name>\n2\tsuas\tN\n</name>\n'
    "</u><u>\n1\t&lt;\tX\n2\ttiä\tN\n</u></text>"
)


def test_tei_words_get_an_attribute_and_the_header_names_the_model(write, annotate):
    output = annotate(write("a.xml", TEI.format(WORDS + "<u><w>piäni</w></u>")))
    tree = etree.parse(output)
    assert tree.xpath("//@norm") == ["olen", "suossa", "pieni"]
    assert tree.findtext(".//{*}encodingDesc/{*}appInfo/{*}application/{*}label").endswith("model lookup")
    assert [(u.standard, u.speaker, u.end) for u in read_corpus(output)] == [
        (["olen", "suossa"], "A", 2),
        (["pieni"], None, None),
    ]


def test_tei_splits_merges_and_unchanged_words_train_and_are_not_overwritten(write, annotate):
    output = annotate(write("a.xml", TEI.format(SPLIT_AND_MERGED)))
    assert etree.parse(output).xpath("//@norm") == ["minä", "olen", "suossa"]
    assert [(u.dialect, u.standard, u.start, u.end) for u in read_corpus(output)] == [
        (["talo"], ["talo"], 0, 1.5),
        (["moon", "sua", "s"], ["minä olen", "suossa", ""], 1.5, 2),
    ]


def test_conllu_gets_a_misc_key_on_what_was_written(write, annotate):
    output = annotate(write("a.conllu", CONLLU))
    (sentence,) = conllu.parse(output.read_text("utf-8"))
    assert [word["misc"] for word in sentence] == [
        {"Standard": "Olen"},
        {"SpaceAfter": "No", "Standard": "suossa"},
        *[None] * 3,
        {"Standard": "\\p"},
    ]
    assert sentence.metadata["Standard_by"].endswith("model lookup")
    (segment,) = open_document(output).segments
    assert (segment.standard, segment.speaker) == (["Olen", "suossa", "|"], "A")


def test_conllu_comments_can_be_either_layer(write, annotate):
    path = write("a.conllu", "# text_orig = piäni tiä\n# text = pieni polku\n" + token("1", "pieni"))
    assert list(read_corpus(path).pairs()) == [("piäni", "pieni"), ("tiä", "polku")]
    output = annotate(path, column="text_orig")
    assert "# text_orig_standard_by_lookup = pieni tie\n1\t" in output.read_text("utf-8")
    assert read_corpus(output).utterances[0].standard == ["pieni", "tie"]


def test_vrt_gets_a_named_column(write, annotate):
    output = annotate(write("a.vrt", VRT))
    declaration, rest = output.read_text("utf-8").split("\n", 1)
    assert declaration == "<!-- #vrt positional-attributes: column1 word column3 word_standard_by_lookup -->"
    assert rest == VRT.replace("V\n", "V\tolen\n").replace("as\tN", "as\tN\tsuossa").replace(
        "X\n", "X\t&lt;\n"
    ).replace("ä\tN", "ä\tN\ttie")
    assert [(u.standard, u.speaker, u.location) for u in read_corpus(output)] == [
        (["olen", "suossa"], "A", "Ylä"),
        (["tie"], None, None),
    ]


def test_a_second_vrt_column_is_the_standard_only_if_it_is_like_the_first(write):
    assert list(read_corpus(write("a.vrt", "<s>\nsuas\tsuossa\n</s>")).pairs()) == [("suas", "suossa")]
    with pytest.raises(DialectNormError, match=r"has no standard layer.*`standard=`"):
        read_corpus(write("b.vrt", VRT))
    assert read_corpus(write("b.vrt", VRT), ReadOptions(standard="3")).utterances[0].standard == ["V", "N"]


def test_norm_is_read_without_padding(write):
    path = write("a.norm", "\ufeffmä \t minä\r\nei  oo\tei ole\r\n--\t \r\n\t\r\n\r\nsuas\tsuossa\tnote")
    assert [(u.dialect, u.standard) for u in read_norm(path)] == [
        (["mä", "ei oo", "--"], ["minä", "ei ole", ""]),
        (["suas"], ["suossa"]),
    ]
    assert read_norm(write("b.norm", "mä\noon\n"))[0].standard is None


def test_norm_with_no_boundaries_is_cut_into_sentences(write):
    utterances = read_norm(write("a.norm", "oon\tolen\nsuas\tsuossa\n.\t.\n" * 400))
    assert [u.dialect for u in utterances] == [["oon", "suas", "."]] * 400


@pytest.mark.parametrize("name", ["a.norm", "a.txt"])
def test_token_pairs_get_the_models_forms_in_their_second_column(write, annotate, name):
    output = annotate(write(name, "oon\ton\r\ntiä\ttiä\tnote\r\n\t\r\nsuas"))
    assert output.read_bytes().decode() == "oon\tolen\r\ntiä\ttie\tnote\r\n\t\r\nsuas\tsuossa"


@pytest.mark.parametrize(
    ("name", "content"), [("a.xml", TEI.format(WORDS)), ("a.conllu", CONLLU), ("a.vrt", VRT)]
)
def test_a_corrected_layer_survives_a_second_run(write, annotate, name, content):
    path = annotate(write(name, content))
    document = open_document(path, layer="model")
    segment = document.segments[0]
    document.set_standard(segment, ["a & b|c", "", *[None] * (len(segment.dialect) - 2)])
    document.save(path, overwrite=True)
    with pytest.raises(DialectNormError, match="again=True"):
        annotate(path, "second" + name)
    twice = open_document(annotate(path, "second" + name, again=True))
    assert (twice.segments[0].standard[:2], twice.segments[0].address) == (["a & b|c", ""], segment.address)
    assert len(twice.models) == 2


def test_a_bad_conllu_line_is_named(write):
    with pytest.raises(DialectNormError, match=r"a.conllu, line 2: a CoNLL-U token has ten columns"):
        open_document(write("a.conllu", "# text = x\n1 x _ _\n"))


def test_conllu_speech_may_be_a_misc_key(write, annotate):
    words = token("1", "olin", "said=oon") + token("2", "suolla", "said=suas|X=1") + token("3", ".")
    path = write("a.conllu", "# sent_id = talk.s4\n" + words)
    assert list(read_corpus(path, ReadOptions(column="said")).pairs()) == [
        ("oon", "olin"),
        ("suas", "suolla"),
    ]
    assert "talk.s4,,,,suas,suossa\n" in annotate(path, "a.csv", column="said").read_text("utf-8")
    assert list(read_corpus(annotate(path, column="said")).pairs()) == [("oon", "olen"), ("suas", "suossa")]


@pytest.mark.parametrize(
    ("comment", "misc"),
    [("# dialect: ylä speakerid: ylä_02\n", "_"), ("# speaker_id = ylä_02\n", "_"), ("", "Speaker=ylä_02")],
)
def test_conllu_names_its_speaker_in_several_ways(write, comment, misc):
    assert open_document(write("a.conllu", comment + token("1", "oon", misc))).segments[0].speaker == "ylä_02"
