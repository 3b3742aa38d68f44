import re

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from praatio import textgrid

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, open_document, read_corpus


def eaf(tiers):
    """Tiers are (name, participant, parent, values). A list of values under one parent subdivides it."""
    slots, body, ids, last = [], "", {}, 0
    for name, participant, parent, values in tiers:
        kind = "top" if not parent else "parts" if isinstance(values[0], list) else "child"
        body += f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"'
        body += (
            f' PARTICIPANT="{participant}"' * bool(participant)
            + f' PARENT_REF="{parent}"' * bool(parent)
            + ">"
        )
        for position, value in enumerate(values):
            for number, text in enumerate(value if isinstance(value, list) else [value]):
                last += 1
                ids.setdefault(name, []).append(f"a{last}")
                if parent:
                    tag, links = "REF", f'ANNOTATION_REF="{ids[parent][position]}"'
                    links += f' PREVIOUS_ANNOTATION="a{last - 1}"' * bool(number)
                else:
                    tag, links = (
                        "ALIGNABLE",
                        f'TIME_SLOT_REF1="t{len(slots)}" TIME_SLOT_REF2="t{len(slots) + 1}"',
                    )
                    slots += [1000 * len(slots), 1000 * len(slots) + 900]
                body += f'<ANNOTATION><{tag}_ANNOTATION ANNOTATION_ID="a{last}" {links}>'
                body += f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}_ANNOTATION></ANNOTATION>"
        body += "</TIER>"
    times = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{time}"/>' for n, time in enumerate(slots))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!-- kept -->\n<ANNOTATION_DOCUMENT VERSION="3.0" '
        'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="EAF.xsd">'
        '<HEADER><PROPERTY NAME="lastUsedAnnotationId">1</PROPERTY></HEADER>'
        f'<TIME_ORDER>{times}</TIME_ORDER>{body}<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="top"/>'
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="child" CONSTRAINTS="Symbolic_Association"/>'
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" CONSTRAINTS="Symbolic_Subdivision"/>'
        "</ANNOTATION_DOCUMENT>"
    )


def grid(*tiers):
    """A short TextGrid. Each tier is a name and labels that share six seconds evenly."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 6, "<exists>", len(tiers)]
    for name, labels in tiers:
        lines += ['"IntervalTier"', f'"{name}"', 0, 6, len(labels)]
        for n, label in enumerate(labels):
            lines += [6 * n / len(labels), 6 * (n + 1) / len(labels), '"' + label.replace('"', '""') + '"']
    return "".join(f"{line}\n" for line in lines)


INTERVIEW = [
    ("ref@A", "A", None, ["rec.001", "rec.002"]),
    ("orth@A", "A", "ref@A", ["Talos oon suas.", "piäni (.) tiä"]),
    ("ft-en@A", "A", "orth@A", ["I am in the bog.", "a small road"]),
]
EXB = """<basic-transcription><head><speakertable><speaker id="S0"><abbreviation>AK</abbreviation></speaker>
</speakertable></head><basic-body><common-timeline><tli id="T9" time="1"/><tli id="T2"/>
<tli id="T5" time="3"/><tli id="T1" time="4"/><tli id="T0" time="5"/></common-timeline>
<tier id="TIE0" speaker="S0" category="v" type="t" display-name="AK [v]">
<event start="T9" end="T2">oon </event>
<event start="T2" end="T5">piäni su</event><event start="T5" end="T1">as </event>
<event start="T1" end="T0">tiäs</event></tier>
<tier id="TIE1" speaker="S0" category="nv" type="d"><event start="T9" end="T2">tiä</event></tier>
</basic-body></basic-transcription>"""


def layers(path, **options):
    return [(s.dialect, s.standard) for s in open_document(path, ReadOptions(**options)).segments]


def test_elan_gets_a_dependent_tier_that_it_can_go_on_editing(write, annotate, caplog):
    output = annotate(write("a.eaf", eaf(INTERVIEW)))
    read = pympi.Eaf(output)
    values = [value for _, value, *_ in read.tiers["standard@A"][1].values()]
    assert values == ["Talossa olen suossa.", "pieni (.) tie"]
    attributes = read.get_parameters_for_tier("standard@A")
    assert (attributes["PARENT_REF"], attributes["PARTICIPANT"]) == ("orth@A", "A")
    assert attributes["ANNOTATOR"].endswith("model lookup")
    assert read.linguistic_types[attributes["LINGUISTIC_TYPE_REF"]]["CONSTRAINTS"] == "Symbolic_Association"
    assert "Symbolic_Association" in read.constraints
    ids = re.findall(r' ANNOTATION_ID="a(\d+)"', output.read_text("utf-8"))
    assert ids == [str(n) for n in range(1, 9)]
    assert ("lastUsedAnnotationId", "8") in read.properties
    assert "<!-- kept -->" in output.read_text("utf-8")
    assert "tiers orth@A; not taken: ref@A, ft-en@A" in caplog.text


def test_elan_is_per_word_where_it_has_words_and_per_utterance_elsewhere(write, annotate):
    output = annotate(
        write("a.eaf", eaf([*INTERVIEW, ("word@A", "A", "orth@A", [["Talos", "oon", "suas", "."]])]))
    )
    assert layers(output) == [
        (["Talos", "oon", "suas", "."], ["Talossa", "olen", "suossa", "."]),
        (["piäni (.) tiä"], ["pieni (.) tie"]),
    ]
    first = read_corpus(output).utterances[0]
    assert (first.standard, first.speaker, first.start, first.end) == (
        ["Talossa", "olen", "suossa"],
        "A",
        0,
        0.9,
    )


def test_a_persons_tier_is_left_alone_and_trains(write, annotate):
    gold = ("norm@A", "A", "ref@A", ["Talossa olen rämeellä.", ""])
    output = annotate(write("a.eaf", eaf([*INTERVIEW, gold])))
    assert [utterance.standard for utterance in read_corpus(output)] == [["Talossa", "olen", "rämeellä"]]
    assert open_document(output, layer="model").segments[0].standard == ["Talossa olen suossa."]


@pytest.mark.parametrize(
    ("tiers", "taken"),
    [
        ([("Anna", None, None, ["oon suas"]), ("Tone", None, None, ["piäni tiä"])], ["Anna", "Tone"]),
        ([("A", None, None, ["oon suas"]), ("whatever", None, "A", ["I am"])], ["A"]),
        (
            [("x", None, None, ["r.1"]), ("y", None, "x", ["oon suas"]), ("gloss", None, "y", ["be.1SG"])],
            ["y"],
        ),
        ([*INTERVIEW, ("scenes", None, None, ["in the kitchen"])], ["orth@A"]),
        ([*INTERVIEW, ("B", "B", None, ["piäni tiä"])], ["orth@A", "B"]),
    ],
)
def test_speech_tiers_are_found(write, tiers, taken):
    document = open_document(write("a.eaf", eaf(tiers)))
    assert list(dict.fromkeys(segment.address.partition(":")[0] for segment in document.segments)) == taken


def test_unclear_and_unknown_tiers_list_the_choices(write):
    path = write("a.TextGrid", grid(("one", ["oon suas", "piäni tiä"]), ("two", ["I am", "a road"])))
    with pytest.raises(DialectNormError, match=r"choices are: one, two. Pick them with `tiers=`"):
        open_document(path)
    with pytest.raises(DialectNormError, match=r'no tier "three". Its tiers are: one, two'):
        open_document(path, ReadOptions(tiers=["three"]))
    assert layers(path, tiers=["O*"], standard="two") == [
        (["oon suas"], ["I am"]),
        (["piäni tiä"], ["a road"]),
    ]


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_textgrid_keeps_its_form_and_encoding(write, annotate, form, encoding):
    path = write("a.TextGrid", grid(("A", ['"piäni" tiä', "", "oon suas"])))
    textgrid.openTextgrid(path, True).save(path, form, True)
    text = "\ufeff" * (encoding != "utf-8") + path.read_text("utf-8").replace("\n", "\r\n")
    output = annotate(write("b.TextGrid", text, encoding))
    tier = textgrid.openTextgrid(output, True).getTier("A_standard_by_lookup")
    assert [tuple(entry) for entry in tier.entries] == [
        (0, 2, '"pieni" tie'),
        (2, 4, ""),
        (4, 6, "olen suossa"),
    ]
    assert (
        output.read_bytes().decode(encoding).startswith(re.sub(r"(<exists>\s+(size = )?)1", r"\g<1>2", text))
    )


def test_textgrid_words_take_their_utterances_and_speaker_from_the_phrases(write, annotate):
    words, phones = ["mä", "oon", "mä", "ollaan"], list("mäonmäolan")
    tiers = ("Aino", ["mä oon", "mä ollaan"]), ("words", words), ("phones", phones)
    corpus = read_corpus(annotate(write("a.TextGrid", grid(*tiers))))
    assert [(u.dialect, u.speaker, u.start) for u in corpus] == [
        (words[:2], "Aino", 0),
        (words[2:], "Aino", 3),
    ]


def test_standard_sentences_over_a_tier_of_words_are_aligned(write):
    tiers = ("words", ["mä", "oon", "piäni", "suas", "tiäs", "talos"]), ("standard", ["minä olen pieni", ""])
    assert list(read_corpus(write("a.TextGrid", grid(*tiers))).pairs()) == [
        ("mä", "minä"),
        ("oon", "olen"),
        ("piäni", "pieni"),
    ]


@given(st.lists(st.text('a "\n!=<1\u0301', min_size=1).filter(str.strip), min_size=1, max_size=4))
def test_any_label_comes_back_from_tiers_that_share_a_name(labels):
    options = ReadOptions(tiers=["A#2"])
    document = open_document("a.TextGrid", options, "none", grid(("A", ["x"]), ("A", labels)).encode())
    document.add_layer("m")
    for segment in document.segments:
        document.set_standard(segment, segment.dialect)
    segments = open_document("a.TextGrid", data=document.to_bytes()).segments
    assert [form for segment in segments for form in segment.standard] == labels


def test_exmaralda_gets_an_annotation_tier_and_words_cut_by_an_overlap_stay_whole(write, annotate):
    output = annotate(write("a.exb", EXB))
    tier = etree.parse(output).findall(".//tier")[-1]
    assert (tier.get("type"), tier.get("speaker"), tier.get("category")) == ("a", "S0", "standard")
    assert [(e.get("start"), e.get("end"), e.text) for e in tier.iter("event")] == [
        ("T9", "T2", "olen "),
        ("T2", "T1", "pieni suossa "),
        ("T1", "T0", "tiessa"),
    ]
    assert [(u.speaker, u.start) for u in read_corpus(output)] == [("AK", 1), ("AK", 2), ("AK", 4)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.TextGrid", grid(("A", ["a", "b"]))[:-6], "line 1\\d: the TextGrid ends too early"),
        ("a.TextGrid", grid(("A", ["a", "b"])).replace('"a"', '"a " b"'), "A quote in a label is doubled"),
        ("a.TextGrid", grid(("A", ["a"]), ("B", ["b"])).replace(">\n2", ">\n1"), "goes on after"),
        ("a.TextGrid", "ooBinaryFile\x08TextGrid", "binary TextGrid"),
        ("a.eaf", eaf(INTERVIEW)[:-30], "line 3: is not readable XML"),
        (
            "a.eaf",
            eaf(INTERVIEW).replace('PARENT_REF="ref@A"', 'PARENT_REF="ft-en@A"'),
            "missing or circular",
        ),
        ("a.eaf", eaf(INTERVIEW).replace('SLOT_ID="t0"', 'SLOT_ID="x"'), "time slot that is missing"),
        ("a.eaf", EXB, "root is <basic-transcription>"),
        ("a.exb", EXB.replace('id="T2"', 'id="T3"'), "not in the timeline"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(write, name, content, message):
    with pytest.raises(DialectNormError, match=f"{name}.*{message}"):
        open_document(write(name, content))


def test_xml_is_read_in_its_declared_encoding_or_the_users(write):
    declared = write("a.exb", '<?xml version="1.0" encoding="ISO-8859-1"?>' + EXB, "latin-1")
    resaved = write("b.exb", '<?xml version="1.0" encoding="UTF-8"?>' + EXB, "cp1252")
    with pytest.raises(DialectNormError, match="encoding=cp1252"):
        open_document(resaved)
    assert layers(declared) == layers(resaved, encoding="cp1252") == layers(write("c.exb", EXB, "utf-16"))
    assert layers(declared)[-1][0] == ["tiäs"]


def test_entities_are_not_fetched_from_other_files(write):
    other = write("other.txt", "private")
    doctype = f'<!DOCTYPE d [<!ENTITY own "suas"><!ENTITY far SYSTEM "{other.as_uri()}">]>'
    assert layers(write("a.exb", doctype + EXB.replace("tiäs", "&own;")))[-1][0] == ["suas"]
    with pytest.raises(DialectNormError, match="not fetched from other files"):
        open_document(write("a.exb", doctype + EXB.replace("tiäs", "&far;")))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.eaf", eaf(INTERVIEW)), ("a.TextGrid", grid(("A", ["oon suas", "piäni tiä"]))), ("a.exb", EXB)],
)
def test_a_corrected_layer_survives_a_second_run(write, annotate, name, content):
    path = annotate(write(name, content))
    document = open_document(path, layer="model")
    document.set_standard(document.segments[1], ['a <"mended"> form'])
    document.save(path, overwrite=True)
    with pytest.raises(DialectNormError, match="already has a standard layer from the model lookup"):
        annotate(path, "second" + name)
    twice = open_document(annotate(path, "second" + name, again=True))
    assert twice.models == ["lookup", "lookup"]
    assert twice.segments[1].standard == ['a <"mended"> form']
    assert [segment.address for segment in twice.segments] == [s.address for s in document.segments]
