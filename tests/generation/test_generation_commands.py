import csv
import json

import pytest

from dialect_norm import DialectNormError
from dialect_norm.formats.tables.files import write_table
from dialect_norm.generation import Dialectalizer

TREEBANK = (
    "# text = Immer schwarze Hunde.\n"
    "1\tImmer\timmer\tADV\t_\t_\t3\tadvmod\t_\t_\n"
    "2\tschwarze\tschwarz\tADJ\tADJA\tCase=Nom|Infl=Weak\t3\tamod\t_\t_\n"
    "3\tHunde\tHund\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No\n"
    "4\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_\n\n"
)
TINY = [
    f"--set={setting}"
    for setting in ("rounds=1", "tagger_width=24", "context_width=16", "trait_size=16", "speller=false")
]


@pytest.fixture
def in_bern(run, example_file):
    return lambda *words, **more: run(
        "dialectalize", "-m", example_file, "--location", "Bern", *words, **more
    )


@pytest.fixture
def table(two_dialects, tmp_path):
    rows = [
        (" ".join(u.dialect), " ".join(u.standard), u.speaker, u.location, u.latitude, u.longitude)
        for u in two_dialects
    ]
    write_table(
        tmp_path / "toy.csv", ["dialect", "standard", "speaker", "location", "latitude", "longitude"], rows
    )
    return tmp_path / "toy.csv"


def test_text_comes_typed_piped_or_from_a_file(in_bern, tmp_path):
    text, expected = "Immer, immer!\n\nA: finden", "Gäng, gäng!\n\nA: fingen\n"
    (tmp_path / "in.txt").write_text(text, "utf-16")
    assert in_bern(text) == in_bern(input=text) == in_bern(tmp_path / "in.txt") == expected
    in_bern(text, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == expected


def test_conllu_gives_its_tags_and_gets_the_dialect(in_bern, tmp_path):
    (tmp_path / "in.conllu").write_text(TREEBANK)
    assert in_bern(tmp_path / "in.conllu") == in_bern(input=TREEBANK) == "Gäng schwarzi Hunge.\n"
    in_bern(tmp_path / "in.conllu", "-o", tmp_path / "out.conllu")
    misc = [line.split("\t")[9] for line in (tmp_path / "out.conllu").read_text("utf-8").splitlines()[1:5]]
    assert misc == ["Dialect=Gäng", "Dialect=schwarzi", "SpaceAfter=No|Dialect=Hunge", "Dialect=."]


def test_n_best_samples_explanation_and_table(in_bern, tmp_path):
    assert [line.split("\t")[::2] for line in in_bern("immer", "--n-best", 2).splitlines()] == [
        ["1", "gäng"],
        ["1", "geng"],
    ]
    samples = in_bern("immer", "--samples", 40, "--seed", 3)
    assert samples == in_bern("immer", "--samples", 40, "--seed", 3)
    assert len(samples.split()) == 40 and len(set(samples.split())) > 1
    assert "immer -> gäng" in in_bern("immer", "--explain")
    in_bern("immer so", "-o", tmp_path / "words.csv")
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as file:
        assert [row["dialect"] for row in csv.DictReader(file)] == ["gäng", "so"]


def test_a_word_across_the_country(run, example_file, tmp_path):
    run("dialectalize", "-m", example_file, "immer", "-o", tmp_path / "immer.geojson")
    features = json.loads((tmp_path / "immer.geojson").read_bytes())["features"]
    said = {feature["properties"]["place"]: feature["properties"]["variant"] for feature in features}
    assert (said["Bern"], said["Appenzell"]) == ("gäng", "all")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.txt"], "no such file"),
        (["immer", "--coordinates", "47,8"], "Give one"),
        (["immer", "--n-best", "2", "--samples", "2"], "exclude each other"),
        (["immer", "-o", "map.png"], "a map shows every place"),
        (["immer", "-o", "out.eaf"], "is written as"),
        (["immer", "-o", "out.conllu"], "for CoNLL-U input"),
        (["immer", "-o", "in.txt"], "already exists"),
        (["in.txt", "-o", "in.txt", "--overwrite"], "is an input"),
    ],
)
def test_refusals(in_bern, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("immer")
    with pytest.raises(DialectNormError, match=message):
        in_bern(*words)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("in.txt", "immer")]


def test_rules_are_learned_edited_and_used(run, table, tmp_path):
    path = tmp_path / "toy.rules"
    run("rules", table, "-o", path)
    path.write_text(path.read_text("utf-8") + "[words]\nkoira => rakki\n", "utf-8")
    assert run("dialectalize", "-m", path, "--speaker", "s2", "nuori koira") == "nuari rakki\n"
    run("rules", "--model", "slv", "-o", tmp_path / "slv.rules")
    assert "\nconfig = gos1a\n" in (tmp_path / "slv.rules").read_text("utf-8")


def test_rules_are_learned_from_raw_transcripts_with_a_model(run, tmp_path, lookup_folder):
    folder, places, path = tmp_path / "raw", tmp_path / "places.csv", tmp_path / "raw.rules"
    folder.mkdir()
    (folder / "a.txt").write_text("Nuari kala (.) suas.\n" * 5, "utf-8")
    (folder / "b.txt").write_text("Nuori kala.\n" * 5, "utf-8")
    places.write_text("file,location,latitude,longitude\na.txt,Ylä,62,25\nb.txt,Ala,61,25\n", "utf-8")
    run("rules", folder, "--model", lookup_folder, "--speakers", places, "-o", path)
    assert run("dialectalize", "-m", path, "--location", "Ylä", "nuori suossa") == "nuari suas\n"
    assert run("dialectalize", "-m", path, "--location", "Ala", "nuori") == "nuori\n"


def test_a_model_trained_in_reverse(run, table, tmp_path, lookup_folder):
    out = tmp_path / "reverse"
    run("train", table, "--reverse", "--out", out, *TINY)
    model = Dialectalizer.from_pretrained(out)
    assert model("Nuori suo!", "Ylä").text == model("Nuori suo!", (61.9, 25.1)).text == "Nuari sua!"
    assert model("Nuori Suomi, EU:n suo!", "Ylä").text == "Nuari Suomi, EU:n sua!"
    assert model("Nuori suo!", "s3").text == "Nuori suo!"
    assert "Turns the standard language into" in (out / "README.md").read_text("utf-8")
    (tmp_path / "test.csv").write_text("speaker,dialect,standard\ns1,nuari sua,nuori suo\n")
    report = json.loads(run("evaluate", tmp_path / "test.csv", "-m", out, "--labels", "--json"))
    assert report["scores"]["accuracy"] == 100
    with pytest.raises(DialectNormError, match="dialectalize"):
        run("normalize", "-m", out, input="sua")
    with pytest.raises(DialectNormError, match="reverse"):
        Dialectalizer.from_pretrained(lookup_folder)


def test_generated_dialect_teaches_a_normalizer_new_words(run, table, tmp_path):
    (tmp_path / "my.rules").write_text("licence = cc-by-nc-sa-4.0\n[words]\nkoira -> rakki")
    (tmp_path / "standard.txt").write_text("nuori koira\n" * 30)
    more = ["--generate", tmp_path / "standard.txt", "--rules", tmp_path / "my.rules"]
    run("train", table, "--method", "csmt", "--out", tmp_path / "model", *more)
    assert run("normalize", "-m", tmp_path / "model", input="nuari rakki\n") == "nuori koira\n"
    assert "60 words of dialect generated" in (tmp_path / "model/README.md").read_text("utf-8")


def test_rules_that_have_seen_the_held_out_part_are_refused(run, table, tmp_path):
    run("rules", table, "-o", tmp_path / "toy.rules")
    with pytest.raises(DialectNormError, match="held out"):
        run(
            "train",
            table,
            "--out",
            tmp_path / "model",
            "--generate",
            table,
            "--rules",
            tmp_path / "toy.rules",
        )
