"""CHAT, FOLKER, subtitles, Whisper's JSON, ELAN's export and Word. "tiä" stands wherever there is no speech."""

import csv
import io
import json
import random
import re
from zipfile import ZipFile

import docx
import pylangacq
import pytest
import srt
import webvtt
from lxml import etree

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.corpora.speech import read_speech
from dialect_norm.formats import ReadOptions, open_document
from dialect_norm.formats.documents import word
from dialect_norm.formats.documents.rewritten import cut_like
from dialect_norm.review import apply_sheet, find_questions, write_sheet
from dialect_norm.search import search

TURNS = [("Anu", 1, 3, "oon suas"), ("Eki", 3, 5, "piäni kuari talos")]
STANDARD = ["olen suossa", "pieni kuori talossa"]


def each(pattern, turns, gap=""):
    return gap.join(
        pattern.format(n=n, who=who, a=a, b=b, text=text) for n, (who, a, b, text) in enumerate(turns, 1)
    )


def chat(turns):
    head = "@UTF8\n@Begin\n@Languages:\tfin\n@Participants:\tAnu Adult, Eki Adult\n@Comment:\ttiä\n"
    return head + each("*{who}:\t{text} . \x15{a}000_{b}000\x15\n%com:\ttiä\n\ttiä\n", turns) + "@End\n"


def folker(turns, content=lambda text: f"<unparsed>{text}</unparsed>"):
    points = "".join(f'<timepoint timepoint-id="T{n}" absolute-time="{n}.0"/>' for n in range(20))
    references = 'speaker-reference="{who}" start-reference="T{a}" end-reference="T{b}"'
    pattern = f"<contribution {references}>{{text}}</contribution>\n"
    body = each(pattern, [(*turn[:3], content(turn[3])) for turn in turns])
    return f"<folker-transcription><head>tiä</head><timeline>{points}</timeline>{body}</folker-transcription>"


def elements(text):
    return "".join(f"<w>{word}</w>" for word in text.split())


def whisper(turns):
    segments = [
        {"start": a, "end": b, "text": f" {text}", "speaker": who, "words": [{"word": "tiä"}]}
        for who, a, b, text in turns
    ]
    return json.dumps({"segments": segments, "language": "tiä"}, indent=1)


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word_paragraphs(turns):
    document = docx.Document()
    document.add_heading("tiä")
    document.sections[0].header.paragraphs[0].text = "tiä"
    for who, a, _, text in turns:
        paragraph = document.add_paragraph(f"[00:00:{a:02}] {who}: ")
        paragraph.add_run(text).italic = True
    return saved(document)


def word_table(turns, header=()):
    document = docx.Document()
    rows = [*header, *([f"00:{a:02}", who, text, *["tiä"] * len(header)] for who, a, _, text in turns)]
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    return saved(document)


def elan_columns(turns):
    rows = [
        f"{a}000\t{b}000\t{text * (who == 'Anu')}\t{text * (who == 'Eki')}\ttiä\n"
        for who, a, b, text in turns
    ]
    return "Begin Time - msec\tEnd Time - msec\tAnu\tEki\tnote\n" + "".join(rows)


FILES = {
    "a.cha": chat,
    "a.flk": folker,
    "a.fln": lambda turns: folker(
        turns, lambda text: elements(text) + "<non-phonological>tiä</non-phonological>"
    ),
    "a.vtt": lambda turns: (
        "WEBVTT tiä\n\nNOTE\ntiä\n\n"
        + each(
            "tiä {n}\n00:{a:02}.000 --> 00:{b:02}.000 align:start\n<v {who}><i>{text}</i> [tiä]\n",
            turns,
            "\n",
        )
    ),
    "a.srt": lambda turns: each(
        "{n}\n00:00:{a:02},000 --> 00:00:{b:02},000\n{{\\an8}}{who}: {text}\n", turns, "\n"
    ),
    "a.json": whisper,
    "rows.txt": lambda turns: (
        each("orth@{who}\t{who}\t00:00:{a:02}.000\t{a}.0\t00:00:{b:02}.000\t{b}.0\t{text}\n", turns)
        + each("ft@{who}\t{who}\t00:00:{a:02}.000\t{a}.0\t00:00:{b:02}.000\t{b}.0\ttiä tiä\n", turns)
    ),
    "columns.txt": elan_columns,
    "a.docx": word_paragraphs,
    "table.docx": word_table,
    "named.docx": lambda turns: word_table(turns, [["Start", "Speaker", "Text", "Notes"]]),
}
TWO_FILES = (".vtt", ".srt", ".docx")


@pytest.fixture
def both(write, annotate):
    """The file to read both layers from, with its options, and the normalized file."""

    def both(name, content=None):
        path = write(name, FILES[name](TURNS) if content is None else content)
        output = annotate(path)
        if path.suffix in TWO_FILES:
            return path, ReadOptions(standard=str(output)), output
        return output, ReadOptions(), output

    return both


@pytest.mark.parametrize("name", FILES)
def test_reports_and_search_have_the_words_speakers_and_times(both, name):
    path, options, _ = both(name)
    corpus = read_speech(path, options)
    assert [(u.speaker, u.start, " ".join(u.dialect)) for u in corpus] == [(w, a, t) for w, a, _, t in TURNS]
    assert [" ".join(u.standard) for u in corpus] == STANDARD
    assert [u.end for u in corpus] == ([None, None] if ".docx" in name else [3, 5])
    assert [(hit.dialect, hit.utterance.speaker) for hit in search("kuori", path, options)] == [
        ("kuari", "Eki")
    ]


@pytest.mark.parametrize("name", FILES)
def test_a_review_corrects_the_layer_alone(both, lookup_folder, tmp_path, name):
    path, options, _ = both(name)
    sheet = tmp_path / "sheet.csv"
    write_sheet(sheet, find_questions(path, Normalizer.from_pretrained(lookup_folder), options, below=1.1))
    rows = list(csv.DictReader(io.StringIO(sheet.read_text("utf-8-sig"))))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"correction": "kaarna"} for row in rows if row["dialect"] == "kuari")
    assert apply_sheet(sheet, path, options).corrected == 1
    assert list(read_speech(path, options).utterances[1].pairs()) == [
        ("piäni", "pieni"),
        ("kuari", "kaarna"),
        ("talos", "talossa"),
    ]


def test_other_parsers_read_the_output(both):
    outputs = {name: both(name)[2] for name in FILES}
    utterances = [u for u in pylangacq.read_chat(str(outputs["a.cha"])).utterances() if u.participant]
    assert [(u.participant, u.time_marks, u.tiers["%xstd"]) for u in utterances] == [
        ("Anu", (1000, 3000), "olen suossa ."),
        ("Eki", (3000, 5000), "pieni kuori talossa ."),
    ]
    assert [(c.voice, c.start_in_seconds, c.text) for c in webvtt.read(str(outputs["a.vtt"]))] == [
        ("Anu", 1, "olen suossa [tiä]"),
        ("Eki", 3, "pieni kuori talossa [tiä]"),
    ]
    cues = srt.parse(outputs["a.srt"].read_text("utf-8"))
    assert [(cue.end.seconds, cue.content) for cue in cues] == [
        (3, "{\\an8}Anu: olen suossa"),
        (5, "{\\an8}Eki: pieni kuori talossa"),
    ]
    assert etree.parse(outputs["a.flk"]).xpath("//contribution/@n") == STANDARD
    assert etree.parse(outputs["a.fln"]).xpath("//w/@n") == " ".join(STANDARD).split()
    segments = json.loads(outputs["a.json"].read_bytes())["segments"]
    assert [segment["text_standard_by_lookup"] for segment in segments] == STANDARD
    rows = csv.reader(outputs["rows.txt"].read_text("utf-8").splitlines(), delimiter="\t")
    assert [row[7] for row in rows] == [*STANDARD, "", ""]
    runs = [p.runs[-1] for p in docx.Document(outputs["a.docx"]).paragraphs[1:]]
    assert [(run.text, run.italic) for run in runs] == [(text, True) for text in STANDARD]
    assert [cell.text for cell in docx.Document(outputs["table.docx"]).tables[0].columns[2].cells] == STANDARD


OLDER_FILES = {
    "a.xml": lambda turns: (
        "<TEI><teiHeader>tiä</teiHeader>"
        + each('<u who="#{who}">{text}<note>tiä</note></u>', turns)
        + "</TEI>"
    ),
    "a.csv": lambda turns: "speaker,text,note\n" + each("{who},{text},tiä\n", turns),
    "a.jsonl": lambda turns: each('{{"speaker": "{who}", "text": "{text}", "note": "tiä"}}\n', turns),
    "a.conllu": lambda turns: each("# note = tiä\n1\t{text}\ttiä" + "\t_" * 6 + "\tGloss=tiä\n\n", turns),
    "a.vrt": lambda turns: (
        "<!-- #vrt positional-attributes: word lemma -->\n" + each("<s>\n{text}\ttiä\n</s>\n", turns)
    ),
    "a.txt": lambda turns: each("[00:00:{a:02}] {who}: {text} ((tiä))\n", turns),
}
# What each format's layer adds to the file.
LAYERS = re.compile(
    r"@Comment:\t%xstd.*\n|%xstd:.*\n"
    r'|<!-- attribute.*?-->| n="[^"]*"|<encodingDesc>.*</encodingDesc>|<spanGrp.*?</spanGrp>| xml:id="[^"]*"'
    r'|,\s*"text_standard_by_lookup": "[^"]*"|# Standard_by.*\n|\|Standard=[^\r\n]*| word_standard_by_lookup'
)
NEW_COLUMNS = {
    "rows.txt": "\t[^\t\r\n]*",
    "columns.txt": "(\t[^\t\r\n]*){2}",
    "a.csv": ",[^,\r\n]*",
    "a.vrt": "(?<=tiä)\t[^\t\r\n]*",
}


def comparable(data):
    """A Word file's parts, or XML without the choices that its writers are free to make."""
    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as archive:
            text = comparable(archive.read("word/document.xml"))
            return text + str(
                [(p.filename, p.CRC) for p in archive.infolist() if p.filename != "word/document.xml"]
            )
    is_xml = data.startswith((b"<?xml", b"<TEI", b"<folker"))
    return (etree.tostring(etree.fromstring(data), method="c14n") if is_xml else data).decode()


@pytest.mark.parametrize(("name", "build"), (FILES | OLDER_FILES).items())
@pytest.mark.parametrize("seed", range(3))
def test_all_that_is_not_speech_is_unchanged(write, annotate, name, build, seed):
    chance = random.Random(seed)
    forms = {"oon": "olen", "suas": "suossa", "kuari": "kuori", "(.)": "(.)", "kala?": "kala?", "12": "12"}
    texts = [
        ["oon", "suas", *chance.choices(list(forms), k=chance.randint(0, 6))]
        for _ in range(chance.randint(4, 8))
    ]

    def file(form):
        data = build(
            [(TURNS[n % 2][0], n + 1, n + 2, " ".join(map(form, text))) for n, text in enumerate(texts)]
        )
        return data if isinstance(data, bytes) else data.replace("\n", ["\n", "\r\n"][seed % 2]).encode()

    output = comparable(annotate(write(name, file(str))).read_bytes())
    assert "olen suossa" in output or 'n="suossa"' in output
    if name.endswith(TWO_FILES) or name == "a.txt":
        assert output == comparable(file(forms.get))
    else:
        layer = NEW_COLUMNS.get(name, "(?!)") + "(?=\r?\n)"
        assert re.sub(layer, "", LAYERS.sub("", output)) == comparable(file(str))


@pytest.mark.parametrize("name", FILES)
def test_the_content_tells_the_format_on_standard_input_and_in_a_txt_file(both, run, write, name):
    data = FILES[name](TURNS)
    _, _, output = both(name, data)
    assert comparable(run(input=data).stdout_bytes) == comparable(output.read_bytes())
    assert [u.speaker for u in read_speech(write("renamed.txt", data))] == ["Anu", "Eki"]


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(TWO_FILES)])
def test_a_second_run_is_refused_or_adds_a_layer(both, annotate, name):
    path, _, _ = both(name)
    with pytest.raises(DialectNormError, match="again=True"):
        annotate(path, "second" + name)
    assert annotate(path, "second" + name, again=True).read_text("utf-8").count("kuori") == 2


@pytest.mark.parametrize("name", ["a.vtt", "a.docx"])
def test_a_file_that_would_lose_its_speech_is_not_replaced(run, write, name):
    path = write(name, FILES[name](TURNS))
    with pytest.raises(DialectNormError, match="would be lost"):
        run(path, "-o", path, "--overwrite")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("\\_sh v3.0  400  Text\n\n\\tx oon\n", "Toolbox"),
        ("Notes\n\\ref 1\n\\tx oon\nsuas\n\\ft I am\n", "Toolbox"),
        ("{\\rtf1\\ansi oon}", "RTF"),
        ("<!DOCTYPE html>\n<html><body><u>oon</u></body></html>", "HTML"),
        ('<?xml version="1.0"?>\n<!DOCTYPE Trans SYSTEM "trans-14.dtd">\n<Trans>oon</Trans>', "Transcriber"),
        ("<notes>\n<note>oon</note>\n</notes>", "XML with the root <notes>"),
        ('{\n "talk": {\n  "said": "oon"\n }\n}', "is JSON"),
        ('["oon", "suas"]', "is JSON"),
        ("[Script Info]\nTitle: oon\n", "ASS"),
        ("0:00:01.000,0:00:03.000\noon\n", "SBV"),
        ("# global.columns = ID FORM\n1\toon\n", "CoNLL-U Plus"),
        ("| who | said |\n|---|---|\n| A | oon |\n", "Markdown table"),
        ('{"results": {"said": ["oon"]}, "status": "done"}', "is JSON"),
        ("<text>oon suas</text>", "root <text>"),
        ("Anu;oon suas;koto kylä\nEki;piäni tiä;iso koulu\nAnu;oon tääl;iso koulu\n", "which column"),
        ("%PDF-1.4\n", "PDF"),
        ("oon suas\tI am in a bog\tfine\npiäni tiä\ta small road\tgood\n", "which column"),
    ],
)
def test_structure_that_is_not_read_is_refused_by_name(run, write, content, name):
    for read in (lambda: run(input=content), lambda: read_speech(write("a.txt", content))):
        with pytest.raises(DialectNormError, match=name):
            read()


@pytest.mark.parametrize(
    "text",
    [
        "<laughs> oon\n",
        "<i>oon</i>\n",
        "{cough} oon\n",
        "[oon]\n",
        "\toon\n\toon\n",
        "oon 1,2,3,4 --> 5\n",
        "@oon@ oon\n",
        '"oon", 12\n',
    ],
)
def test_prose_that_starts_like_markup_is_prose(run, text):
    assert "olen" in run(input=text).stdout and run(input=text).stdout.count("\n") == text.count("\n")


def test_a_cue_may_have_several_voices_lines_and_entities(both):
    cue = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v.loud Anu Ek>{} &amp;\n<b>{}</b></v> <v Eki>{}&lt;\n"
    path, options, output = both("a.vtt", cue.format("oon", "suas", "tiä"))
    assert output.read_text("utf-8") == cue.format("olen", "suossa", "tie")
    assert [(u.speaker, u.dialect) for u in read_speech(path, options)] == [
        ("Anu Ek", ["oon", "suas"]),
        ("Eki", ["tiä"]),
    ]


@pytest.mark.parametrize(
    ("pieces", "form", "expected"),
    [
        (["oon ", "suas", " nyt"], "olen suossa nyt", ["olen ", "suossa", " nyt"]),
        (["a ", "on"], "a ion", ["a ", "ion"]),
        (["ettei ", "tiä"], "että ei tie", ["että ei ", "tie"]),
        (["ta", "", "los"], "talossa", ["ta", "", "lossa"]),
    ],
)
def test_words_stay_under_their_markup(pieces, form, expected):
    assert cut_like(form, pieces) == expected


def test_word_reads_a_word_across_runs_and_keeps_tabs_and_breaks(both):
    document = docx.Document()
    paragraph = document.add_paragraph("A:\tsu")
    paragraph.add_run("as\ntiä").bold = True
    (paragraph,) = docx.Document(both("a.docx", saved(document))[2]).paragraphs
    assert [(run.text, run.bold) for run in paragraph.runs] == [("A:\tsu", None), ("ossa\ntie", True)]


def test_words_notes_and_comments_are_named_as_left(write):
    document = docx.Document()
    run = document.add_paragraph().add_run("oon suas")
    assert not open_document(write("a.docx", saved(document))).taken
    for tag in ("footnoteReference", "commentReference"):
        etree.SubElement(run._r, docx.oxml.ns.qn(f"w:{tag}"))
    assert open_document(write("b.docx", saved(document))).taken == "left as they are: footnotes, comments"


@pytest.mark.parametrize(
    "turn",
    [
        "3.5.2021 klo 12.3{n} - {who}: {text}",
        "[03/05/2021, 12:30:1{n}] {who}: {text}",
        "5/3/21, 12:3{n}\u202fPM - {who}: {text}",
        "12:30:0{n} From {who} to Everyone:\n\t{text}",
        "[12:3{n}] <{who}> {text}",
        "[{who}] {text}",
        "[00:0{a}.000 --> 00:0{b}.000]  [{who}]: {text}",
        "0:0:{a}.0 --> 0:0:{b}.120\n{who}\n{text}",
    ],
)
def test_chats_and_meetings_keep_their_senders(write, annotate, turn):
    def log(texts):
        return each(
            turn + "\n", [(who, 1, 3, text) for who, text in zip(["Tiä", "Sua"] * 2, texts * 2, strict=True)]
        )

    path = write("a.txt", log([text for *_, text in TURNS]))
    assert annotate(path).read_text("utf-8") == log(STANDARD)
    corpus = read_speech(path)
    assert [(u.speaker, u.dialect[0]) for u in corpus] == [("Tiä", "oon"), ("Sua", "piäni")] * 2
    assert {u.start for u in corpus} == {1} or "-->" not in turn


@pytest.mark.parametrize("turn", ["{who}\u00a0Ek:\u00a0{text}\n", " {who} Ek \t {text}\n"])
def test_odd_spaces_do_not_hide_a_name(write, turn):
    corpus = read_speech(write("a.txt", each(turn, TURNS * 2)))
    assert [(u.speaker, u.dialect[0]) for u in corpus] == [("Anu Ek", "oon"), ("Eki Ek", "piäni")] * 2


def test_zooms_user_names_are_speakers(write):
    turns = [(who, 1, 2, "oon") for who in ["anu ek", "Eki’s iPhone"] * 2]
    path = write("a.vtt", "WEBVTT\n" + each("\n00:0{a}.000 --> 00:0{b}.000\n{who}: {text}\n", turns))
    assert [(u.speaker, u.dialect) for u in read_speech(path)] == [(who, ["oon"]) for who, *_ in turns]


@pytest.mark.parametrize(
    "text",
    [
        "se sano: oon\nse sano: suas\n",
        "se sano: oon\nse sano: suas\nmä sanoin: tiä\nkuari\n",
        "[Joo] oon\n[Joo] suas\n[Nii] tiä\nkuari\n",
        "0:0:1.0 --> 0:0:2.0\nJoo\n0:0:2.0 --> 0:0:3.0\nJoo\n0:0:3.0 --> 0:0:4.0\noon suas\n",
    ],
)
def test_speech_that_looks_like_a_sender_is_speech(write, text):
    corpus = read_speech(write("a.txt", text))
    assert [word for u in corpus for word in u.dialect] == re.findall(r"[^\W\d]+", text)


def test_a_word_file_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(word, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(DialectNormError, match="the limit is"):
        open_document(write("a.docx", word_paragraphs(TURNS)))


@pytest.mark.parametrize(
    "record",
    [
        {"text": " oon suas", "segments": [{"start": 1.5, "end": 2, "text": " oon suas"}]},
        {"transcription": [{"offsets": {"from": 1500, "to": 2000}, "text": " oon suas"}]},
        {"text": "oon suas", "chunks": [{"timestamp": [1.5, 2], "text": "oon suas"}]},
        [{"start": 1.5, "end": 2, "text": "oon suas"}],
    ],
)
def test_whispers_relatives_are_read(both, record):
    _, _, output = both("a.json", json.dumps(record))
    (segment,) = open_document(output).segments
    assert (segment.standard, segment.start, segment.end) == (["olen suossa"], 1.5, 2)
    assert "text" not in record or json.loads(output.read_bytes())["text_standard_by_lookup"] == "olen suossa"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cha", "@Begin\n*A:\toon\nsuas\n", "a.cha, line 3: a CHAT line starts"),
        ("a.srt", "1\n00:00:01,000 -> 00:00:02,000\noon\n", "a.srt, line 2: a cue's times"),
        ("a.json", '{\n"segments": [\n{"text": }]}', "a.json, line 3: is not readable JSON"),
        ("a.json", '{"segments": [{"said": "oon"}]}', "a.json, segment 1: has no text"),
        (
            "a.txt",
            "Title\n" + "o\tA\t1.0\t2.0\toon\n" * 2 + "o\tA\t\t2.0\toon\n",
            "a.txt, row 4: has no begin",
        ),
        ("a.docx", "oon", "a.docx: is not a readable Word document"),
    ],
)
def test_a_bad_file_is_named_with_its_place(write, name, content, message):
    with pytest.raises(DialectNormError, match=message):
        open_document(write(name, content))


def test_a_table_with_times_of_its_own_stays_a_table(write):
    path = write("a.tsv", "speaker\tbegin time\tend time\ttext\tplace\nA\t1.0\t2.0\toon suas\tYlä\n")
    assert [(u.dialect, u.location) for u in read_speech(path)] == [(["oon", "suas"], "Ylä")]


@pytest.mark.parametrize("heading", ["00:00:0{0} Speaker {0}", "Speaker {0}   0:0{0}"])
def test_a_line_with_a_speaker_and_a_time_heads_the_next_paragraph(write, heading):
    document = docx.Document()
    for line in (heading.format(1), "oon suas", heading.format(2), "piäni tiä"):
        document.add_paragraph(line)
    corpus = read_speech(write("a.docx", saved(document)))
    assert [(u.speaker, u.start, u.dialect[0]) for u in corpus] == [
        ("Speaker 1", 1, "oon"),
        ("Speaker 2", 2, "piäni"),
    ]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("", (None, None)),
        ("1.5\t", (1.5, None)),
        ("1500\t2000\t500\t", (1.5, 2)),
        ("00:00:01:10\t00:00:02:00\t", (1.4, 2)),
    ],
)
def test_elans_export_may_have_any_of_its_times(both, times, expected):
    rows = [f"orth\tAnu\t{times}oon\n", f"orth\tAnu\t{times}suas\n", f"gloss\tAnu\t{times}tiä\n"]
    path, _, _ = both("a.txt", "".join(rows))
    assert [(u.speaker, u.standard, (u.start, u.end)) for u in read_speech(path)] == [
        ("Anu", ["olen"], expected),
        ("Anu", ["suossa"], expected),
    ]


def test_each_named_line_of_a_cue_is_a_turn(write):
    path = write("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nAnu Ek: oon\nsuas\nEki: tiä\n")
    assert [(u.speaker, u.dialect) for u in read_speech(path)] == [
        ("Anu Ek", ["oon", "suas"]),
        ("Eki", ["tiä"]),
    ]
