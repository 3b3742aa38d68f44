import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pympi
import pytest
from lxml import etree, html

from dialect_norm import Normalizer
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry import read_speech
from dialect_norm.formats import ReadOptions
from dialect_norm.models.baselines import MostFrequent


@pytest.fixture(scope="module")
def recordings(country, tmp_path_factory):
    """Raw ELAN files whose one speaker is always A, a table of coordinates by file, and a model."""
    folder = tmp_path_factory.mktemp("recordings")
    (folder / "eaf").mkdir()
    table = ["File;Village;Lat;Long"]
    for speaker in sorted({u.speaker for u in country if u.facts["sex"] == "f"}):
        eaf, own = pympi.Eaf(), [u for u in country if u.speaker == speaker]
        eaf.add_tier("orth@A", part="A")
        for n, utterance in enumerate(own):
            eaf.add_annotation(
                "orth@A", 1000 * n + 1, 1000 * n + 900, " ".join(utterance.dialect).capitalize() + " (.) ."
            )
        eaf.to_file(str(folder / "eaf" / f"{speaker}.eaf"))
        table.append(
            f"{speaker}.eaf;<b>{own[0].location}$;{own[0].latitude};{own[0].longitude}".replace(".5", ",5")
        )
    (folder / "places.csv").write_text("\n".join(table), "utf-8")
    Normalizer(MostFrequent.fit(country)).save_pretrained(folder / "model")
    return folder


def test_the_fixed_columns_need_no_coordinates(run, rows):
    run("variants SPEECH --standard uo -o v.csv")
    run("clusters SPEECH -k 8 -o c.csv")
    variants, clusters = rows("v.csv"), rows("c.csv")
    assert list(variants[0])[:4] == ["speaker", "variant", "count", "probability"]
    assert [variants[0][name] for name in ("speaker", "variant", "probability")] == ["s00f", "ua", "1"]
    assert list(clusters[0])[:2] == ["speaker", "cluster"]
    assert len(clusters) == 32 and {row["cluster"] for row in clusters} == set("12345678")


def test_results_left_in_the_folder_are_not_read_as_speech(run, files):
    shutil.copy(files / "speech.csv", "speech.csv")
    run("variants . --standard uo -o v.csv -o v.xlsx")
    run("clusters . -k 3 -o c.csv --distances d.tsv --features f.csv")
    run("topics . -o t.csv --top-items i.csv")
    run("report . -o report --no-sweep")
    assert run("variants . --standard uo -o again.csv").exit_code == 0
    assert Path("again.csv").read_bytes() == Path("v.csv").read_bytes()


def test_maps_and_charts_are_the_same_on_every_run(run):
    for name in "ab":
        run(
            f"clusters PLACED -k 4 -o {name}.geojson -o {name}.svg --dendrogram {name}.tree.svg --continuum {name}.html"
        )
    for ending in (".geojson", ".svg", ".tree.svg", ".html"):
        assert Path(f"a{ending}").read_bytes() == Path(f"b{ending}").read_bytes()
    assert len(json.loads(Path("a.geojson").read_bytes())["features"]) == 32
    assert any("s00f · v00 · SW" in text for text in etree.parse("a.tree.svg").getroot().itertext())


def test_the_distance_matrix_is_as_gabmap_takes_it(run):
    run("clusters PLACED --by location --on topics --distances d.tsv")
    header, *lines = csv.reader(Path("d.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    matrix = np.array([line[1:] for line in lines], float)
    assert header == ["", *(line[0] for line in lines)] and len(lines) == 16
    assert (matrix == matrix.T).all() and not matrix.diagonal().any() and matrix[0, 1:].min() > 0


def test_raw_elan_files_and_a_table_make_a_report(run, rows, recordings):
    run(f"report {recordings}/eaf --speakers {recordings}/places.csv --model {recordings}/model -o out")
    page = html.parse("out/index.html")
    assert page.xpath("//h2/text()") == ["Corpus", "Sounds", "Words", "Clusters", "Continuum", "Topics"]
    assert "Left out" not in page.getroot().text_content() and len(page.xpath("//figure")) > 8
    assert not page.xpath("//b | //*[starts-with(@src, 'http') or starts-with(@href, 'http')]")
    assert {("uo", "ua"), ("d", "r")} <= {
        (r["standard"], r["variant"]) for r in rows("out/tables/sounds.csv")[:3]
    }
    assert len(rows("out/tables/clusters.csv")) == 16 and len(rows("out/tables/topic-sweep.csv")) == 80


def test_a_report_says_what_it_lacks(run, recordings):
    run(f"report {recordings}/eaf --by file -o out.html --no-sweep")
    text = html.parse("out.html").getroot().text_content()
    assert (
        "has no standard layer" in text and "needs coordinates" in text and "Ward's method on words" in text
    )


def test_the_model_is_told_no_place(tagger_folder, tmp_path):
    (tmp_path / "anna.txt").write_text("Mä oon, sua.\n", "utf-8")
    (tmp_path / "places.csv").write_text("speaker,location\nanna,Ylä\n", "utf-8")
    normalizer, told = Normalizer.from_pretrained(tagger_folder), []
    predict = normalizer.model.predict
    normalizer.model.predict = lambda utterances, dialects, capitals: (
        told.extend(dialects) or predict(utterances, dialects)
    )
    (utterance,) = read_speech(tmp_path, ReadOptions(speakers=tmp_path / "places.csv"), normalizer=normalizer)
    assert (utterance.standard, utterance.location, told) == (["Minä", "olen", "suo"], "Ylä", [None])


def test_a_persons_forms_come_before_the_models(lookup_folder, tmp_path):
    (tmp_path / "a.csv").write_text("speaker,dialect,standard\nA,sua on,räme on\nA,sua tiä,\n", "utf-8")
    corpus = read_speech(tmp_path / "a.csv", normalizer=Normalizer.from_pretrained(lookup_folder))
    assert [u.standard for u in corpus] == [["räme", "on"], ["suo", "tie"]]
    assert [u.standard for u in read_speech(tmp_path / "a.csv")] == [["räme", "on"], None]


def test_a_bad_file_is_named_and_the_rest_go_on(run, files):
    shutil.copy(files / "speech.csv", "speech.csv")
    Path("broken.eaf").write_text("<ANNOTATION_DOCUMENT")
    result = run("clusters . -k 2 -o c.csv")
    assert result.exit_code == 1 and "broken.eaf" in result.stderr and Path("c.csv").exists()


def test_locating_from_a_summary(run):
    run("locate PLACED --save s.json")
    assert "in the area NW" in run("locate s.json -o l.svg", input="sare sua").stdout
    Path("new.txt").write_text("A: sae suo\nB: sare sua\n", "utf-8")
    assert "in the area SE" in run("locate s.json new.txt --speaker a").stdout


def test_the_other_commands_write_their_tables(run, rows, tagger_folder):
    Path("atlas.csv").write_text(
        "place,lat,long,variant\nA,61,25,sae\nB,61.5,26,sae\nC,62,25,sare\nD,62.5,26,sare\n"
    )
    Path("toy.csv").write_text("speaker,lat,long\ns1,60,25\ns2,61,25\ns3,62,26\n")
    for line, column in (
        ("variants PLACED --word sade --atlas atlas.csv -o atlas.svg", "atlas_variant"),
        ("variants PLACED --where sex=f -o found.html", "moran"),
        ("topics PLACED --sweep --items words -k 3 -o sweep.png", "overlap"),
        ("leave-out PLACED --places 2 -o left.html", "without_farthest"),
        (f"embeddings --model {tagger_folder} --speakers toy.csv --plot plot.pdf -o rgb.svg", "latitude"),
    ):
        run(f"{line} -o out.csv --overwrite")
        assert rows("out.csv")[0][column], line
    assert "The label changes" in run(f"label-effects SPEECH --model {tagger_folder} --dialect Ala").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("variants SPEECH", "Discovery needs coordinates"),
        ("variants SPEECH --standard d -o d.png", "A map needs coordinates"),
        ("variants SPEECH --standard d -o d.doc", "ends in one of"),
        ("variants SPEECH --standard d --variant x", "It has: "),
        ("variants SPEECH --context V_V", "Pass that too"),
        ("variants SPEECH --standard d -o SPEECH --overwrite", "is an input"),
        ("clusters SPEECH -k 40", "gives 32"),
        ("clusters SPEECH -o a.csv --distances a.csv", "two outputs"),
        ("clusters SPEECH --on embeddings", "needs a model"),
        ("clusters SPEECH --config skn1a", "is not a dataset"),
        ("topics SPEECH --items letters", "The choices are: words"),
        ("report SPEECH -o taken", "holds other files"),
        ("topics SPEECH -o taken/t.csv", "already exists"),
    ],
)
def test_refusals(run, line, message):
    Path("taken").mkdir()
    Path("taken/t.csv").write_text("mine")
    with pytest.raises(DialectNormError, match=message):
        run(line)
    assert [path.read_text() for path in Path().rglob("*.*")] == ["mine"]


def test_too_few_places_are_not_blamed_on_a_missing_table(run):
    with pytest.raises(DialectNormError, match=r"4 places or more, and the corpus has those of 2\.$"):
        run("variants PLACED --where location=v00,v01")


def test_topics_count_words_that_lack_a_standard_form(run, tmp_path):
    speech = "speaker,word,standard\nA,mie,minä\nA,sie,\nB,mää,minä\nB,sää,sinä\n"
    (tmp_path / "gaps.csv").write_text(speech, "utf-8")
    result = run("topics gaps.csv -k 2")
    assert "sie" in result.stdout and "left out" not in result.stderr
