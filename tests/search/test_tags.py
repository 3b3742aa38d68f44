import pytest
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.search import search

WORDS = [("mä", "minä", "minä", "PRON"), ("oon", "olen", "olla", "AUX"), ("ol", "oli", "olla", "VERB")]


def each(pattern):
    return "".join(pattern.format(*word, n=n, next=n + 1) for n, word in enumerate(WORDS, 1))


def tier(name, value):
    return f'"IntervalTier" "{name}" 0 4 3\n' + each('{n} {next} "' + value + '"\n')


FILES = {
    "a.xml": "<TEI><u>" + each('<w norm="{1}" lemma="{2}" ana="ud:{3}">{0}</w>') + "</u></TEI>",
    "iso.xml": "<TEI><u>"
    + each('<w xml:id="w{n}" norm="{1}" pos="{3}">{0}</w>')
    + '</u><spanGrp type="lemma">'
    + each('<span from="#w{n}">{2}</span>')
    + "</spanGrp></TEI>",
    "a.conllu": each("{n}\t{0}\t{2}\t{3}" + "\t_" * 5 + "\tStandard={1}\n"),
    "a.vrt": "<!-- #vrt positional-attributes: word norm lemma pos -->\n" + each("{0}\t{1}\t{2}\t{3}\n"),
    "a.csv": "word,standard,lemma,upos\n" + each("{0},{1},{2},{3}\n"),
    "a.fln": "<folker-transcription><contribution>"
    + each('<w n="{1}" lemma="{2}" pos="{3}">{0}</w>')
    + "</contribution></folker-transcription>",
    "a.TextGrid": '"ooTextFile" "TextGrid" 0 4 <exists> 4\n'
    + "".join(tier(name, f"{{{n}}}") for n, name in enumerate(["words", "norm", "lemma", "pos"])),
}


@pytest.mark.parametrize("name", FILES)
def test_lemmas_and_parts_of_speech_are_searched(tmp_path, name):
    (path := tmp_path / name).write_text(FILES[name], "utf-8")

    def found(pattern, **options):
        return [(hit.dialect, hit.standard) for hit in search(pattern, path, **options)]

    assert found("olla", lemma=True) == found("olla") == [("oon", "olen"), ("ol", "oli")]
    assert found("olen", lemma=True) == []
    assert found("olla", lemma=True, pos="aux") == found("*", pos="A*") == [("oon", "olen")]
    assert found("* *", pos="AUX VERB") == [("oon ol", "olen oli")]
    assert found("o*", in_dialect=True, pos="VERB") == [("ol", "oli")]


def test_a_treebank_needs_no_standard_layer(tmp_path):
    (path := tmp_path / "a.conllu").write_text(each("{n}\t{0}\t{2}\t{3}" + "\t_" * 6 + "\n"), "utf-8")
    result = CliRunner().invoke(app, ["search", "olla", str(path), "--lemma", "--pos", "AUX", "--counts"])
    assert result.stdout.splitlines()[1].split() == ["olla", "oon", "1", "100.0%"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lemma": True}, "has no lemmas"),
        ({"pos": "X"}, "has no parts of speech"),
        ({"pos": "X Y"}, "one for each"),
    ],
)
def test_a_search_that_cannot_be_answered_is_refused(tmp_path, options, message):
    (path := tmp_path / "a.csv").write_text("word,standard\noon,olen\n", "utf-8")
    with pytest.raises(DialectNormError, match=message):
        search("olen", path, **options)
