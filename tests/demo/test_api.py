"""The endpoints, through Gradio's own client, on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow
import pytest
import requests
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from openpyxl import load_workbook
from pyarrow.parquet import write_table

from dialect_norm import Normalizer
from dialect_norm.demo.messages import MAX_CHARACTERS
from dialect_norm.demo.transcripts import layering
from dialect_norm.demo.uploads import KEPT_MINUTES, MAX_BYTES, MAX_UNPACKED
from dialect_norm.review import apply_sheet

ENDPOINTS = {
    *(
        "normalize",
        "correct",
        "locate",
        "normalize_file",
        "review_file",
        "embeddings",
        "variants",
        "discovered",
        "topics",
    ),
    *("dialectalize", "word_map", "dictionary", "translate", "results"),
}


@pytest.fixture
def client(server, visit):
    return visit(server)


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.csv").write_text(
        "speaker,text\nA,mer händ es huus\nB,das isch es gnuuschigs züüg\n", "utf-8"
    )
    return tmp_path / "talk.csv"


def upload(server, name, content):
    return requests.post(f"{server.url}gradio_api/upload", files={"files": (name, content)}, timeout=60)


def download(server, path):
    return requests.get(f"{server.url}gradio_api/file={quote(str(path))}", timeout=60)


def test_it_is_on_loopback_with_no_analytics_and_a_name_for_each_action(server, client):
    assert urlsplit(server.url).hostname == "127.0.0.1" and client.config["analytics_enabled"] is False
    listed = client.view_api(return_format="dict")
    assert {name.strip("/") for name in listed["named_endpoints"]} == ENDPOINTS
    assert not listed["unnamed_endpoints"]


def test_the_endpoints_give_data(client, dictionaries):
    def ask(name, *given, **named):
        return client.predict(*given, **named, api_name=f"/{name}")

    expected = Normalizer.from_pretrained("gsw")("Mer händ es huus.", "Stans")
    answer = ask("normalize", language="gsw", text="Mer händ es huus.", place="Stans")
    assert answer["text"] == expected.text
    assert [word["confidence"] for word in answer["words"]] == [
        round(t.confidence, 4) for t in expected.tokens
    ]
    assert (
        ask("correct", "gsw", "Mer händ es huus.", {"0": "ihr", "1": "habt", "2": "-"})["text"]
        == "Ihr habt Haus."
    )
    assert ask("locate", "gsw", "mir hei viu gäud gha")[0]["area"] == "Bern"
    speakers = ask("embeddings", "gsw", "counts", "mds", "transcriber", 4)
    assert len(speakers) == 43 and {speaker["cluster"] for speaker in speakers} == {1, 2, 3, 4}
    assert len({speaker["transcriber"] for speaker in speakers}) == 6
    shares = {
        row["location"]: row["probability"]
        for row in ask("variants", "gsw", "l / _C")
        if row["variant"] == "u"
    }
    assert shares["Köniz"] > 0.25 and shares["Zürich"] < 0.05
    assert "nöd" in {row["variant"] for row in ask("variants", "gsw", '"nicht"')}
    assert len(ask("discovered", "gsw", 2)["features"]) == 20
    assert {row["topic"] for row in ask("topics", "gsw", 3)["topics"]} == {1, 2, 3}
    assert ask("dialectalize", "gsw", "Kinder", "46.95,7.45")["text"] == "Ching"
    assert "ching" in {row["variant"] for row in ask("word_map", "gsw", "kinder")}
    assert "hei" in ask("dictionary", "gsw", "Haben")["places"]["Köniz"]
    [found] = ask("translate", "dog", "en", "fr", list(map(handle_file, dictionaries)))
    assert (found["target"], found["evidence"]) == ("chien", "spa:perro")
    assert ask("results") == (Path(__file__).parents[2] / "docs/results.md").read_text("utf-8")


def test_a_town_without_data_is_told_what_stands_in_for_it(client, talk):
    near, own = (
        client.predict("gsw", "mer händ", place, api_name="/normalize") for place in ("Buochs", "Stans")
    )
    assert near["words"] == own["words"] and not own["notes"]
    assert near["notes"] == ["For Buochs, the model goes by the location Stans."]
    _, notes = client.predict("gsw", handle_file(talk), "Buochs", api_name="/normalize_file")
    assert notes[0] == near["notes"][0]
    assert "km away" in client.predict("gsw", "Haus", "Thun", api_name="/dialectalize")["notes"][0]


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("normalize", ["gsw", " "], r"^Type some dialect first\.$"),
        ("normalize", ["gsw", "a" * (MAX_CHARACTERS + 1)], r"the limit here is 5,000\.$"),
        ("normalize", ["gsw", "huus", "Stanz"], r"^Stanz bei Landeck: is .* similar name are: Stans\.$"),
        ("normalize", ["gsw", "huus", "Stanns"], r'^Unknown location "Stanns"\. The nearest .*Stans[^`]*\.$'),
        ("normalize", ["gsw", "huus", "Buchs"], r"Pick one of: Buchs \(AG\), Buchs \(SG\)"),
        ("variants", ["gsw", "qqq"], r'^The Swiss German corpus: no standard word has "qqq"\.$'),
        ("correct", ["gsw", "huus", {"1": "Haus"}], "position, from 0 to 0"),
        ("embeddings", ["gsw", "model", "pca", "transcriber"], "do not differ"),
        ("dialectalize", ["gsw", "Haus", "60,25"], "in the Swiss German rule set.*Pick a place nearer"),
        ("dictionary", ["gsw", "kindder"], "The nearest are: kinder"),
        ("translate", ["dog", "eng"], "^Upload dictionaries first"),
        ("normalize_file", ["gsw", None], "^Upload a transcript first"),
    ],
)
def test_a_fault_is_a_plain_sentence(client, name, given, message):
    with pytest.raises(AppError, match=message):
        client.predict(*given, api_name=f"/{name}")


def test_the_review_sheet_corrects_the_downloaded_file(client, talk, tmp_path, capfd):
    (layered, sheet), notes = client.predict("gsw", handle_file(talk), api_name="/normalize_file")
    assert Path(layered).name == "talk-standard.csv" and "Words to review" in notes[-1]
    book = load_workbook(sheet)
    assert book.active["E1"].value == "correction"
    book.active["E2"] = "berichtigt"
    book.save(sheet)
    assert not apply_sheet(sheet, layered).faults
    assert "berichtigt" in Path(layered).read_text("utf-8")
    assert "Words to review" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "tier"),
    [
        ("talk.txt", "mer händ es huus\nes huus\n", ""),
        ("talk.csv", "one,two\nmer händ es huus,es huus\n", "one, two"),
    ],
)
def test_a_review_goes_on_from_its_sheet_and_its_layer(client, tmp_path, name, content, tier):
    def review(files, answers=None):
        given = list(map(handle_file, files))
        made, told = client.predict("gsw", given, answers, None, tier, api_name="/review_file")
        return list(map(Path, made)), {row["dialect"]: row for row in told["rows"]}, " ".join(told["notes"])

    (talk := tmp_path / name).write_text(content, "cp1252")
    _, rows, _ = review([talk])
    assert rows["huus"]["count"] == 2
    answers = {rows["huus"]["id"]: "Heim", rows["es"]["id"]: "?", rows["mer"]["id"]: "wir?"}
    _, rows, notes = review([talk], answers)
    assert '"wir?" is not sure' in notes and "dialect-norm-demo" not in notes
    answers |= {rows["mer"]["id"]: "=", rows["es"]["occurrences"][0]["id"]: "kein"}
    (layered, sheet), _, notes = review([talk], answers)
    corrected = layered.read_text("utf-8")
    assert (corrected.count("Heim"), corrected.count("kein")) == (2, 1) and "row " not in notes
    (again, _), left, _ = review([sheet, talk])
    assert again.read_text("utf-8") == corrected and left.keys() == {"händ", "es"}
    (kept, _), _, notes = review([talk, layered] if name == "talk.txt" else [layered])
    assert (kept.name, kept.read_text("utf-8")) == (layered.name, corrected) and "kept" in notes
    with pytest.raises(AppError, match=r"^talk-review\.xlsx: is a review sheet\. Add the transcript"):
        review([sheet])


def test_a_bad_or_long_transcript_is_named_without_its_folder(client, talk, tmp_path, monkeypatch):
    (tmp_path / "broken.eaf").write_text("<ANNOTATION_DOCUMENT>")
    with pytest.raises(AppError, match=r"^broken\.eaf"):
        client.predict("gsw", handle_file(tmp_path / "broken.eaf"), api_name="/normalize_file")
    with pytest.raises(AppError, match=r'^talk\.csv: no column "words".*“Tier or column”'):
        client.predict("gsw", handle_file(talk), None, "words", api_name="/normalize_file")
    monkeypatch.setattr(layering, "MAX_WORDS", 8)
    with pytest.raises(AppError, match=r"^talk\.csv: has 9 words, and the limit here is 8"):
        client.predict("gsw", handle_file(talk), api_name="/normalize_file")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("talk.wav", b"RIFF", "has to be transcribed first"),
        ("talk.txt", b"RIFF\0\0\0\0WAVEfmt ", "is a recording"),
        ("talk.txt", b"", "is empty"),
        ("talk.txt", b"\n 12 \n", "has no text"),
        ("talk.csv", b"speaker,text\n", "has no text"),
    ],
)
def test_a_file_without_speech_is_refused(client, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AppError, match=f"^{name}: .*{message}"):
        client.predict("gsw", handle_file(tmp_path / name), api_name="/normalize_file")


@pytest.mark.parametrize(
    ("header", "column", "added"),
    [
        ("", "2", ["nicht so"]),
        ('one,"two, slow"\n', "two, slow", ["nicht so"]),
        ("one,two\n", "one, two", ["ein Haus", "nicht so"]),
    ],
)
def test_a_column_is_named_by_number_with_a_comma_or_with_another(client, tmp_path, header, column, added):
    (tmp_path / "talk.csv").write_text(f"{header}es huus,nöd so\n", "utf-8")
    file = handle_file(tmp_path / "talk.csv")
    (layered, _), notes = client.predict("gsw", file, None, column, api_name="/normalize_file")
    assert Path(layered).read_text("utf-8").splitlines()[-1].split(",")[2:] == added
    assert "talk-standard" not in "".join(notes)


def test_a_small_file_that_unpacks_to_a_large_one_is_refused(client, tmp_path):
    with ZipFile(tmp_path / "large.xlsx", "w", ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * (MAX_UNPACKED + 1))
    write_table(pyarrow.table({"text": pyarrow.nulls(MAX_UNPACKED // 4)}), tmp_path / "large.parquet")
    for name in ("large.xlsx", "large.parquet"):
        with pytest.raises(AppError, match=r"^Unpacked, the upload is over the limit"):
            client.predict("gsw", handle_file(tmp_path / name), api_name="/normalize_file")


def test_uploads_are_limited_never_served_and_deleted(server, visit, talk):
    assert upload(server, "large.txt", b"a" * (MAX_BYTES + 1)).status_code == 413
    [unused] = map(Path, upload(server, "unused.txt", "mer händ").json())
    assert unused.is_file() and download(server, unused).status_code == 403
    client = visit(server, download_files=False)
    first, second = (client.predict("gsw", handle_file(talk), api_name="/normalize_file")[0][0] for _ in "12")
    assert first["path"] != second["path"] and "haben" in download(server, first["path"]).text
    assert download(server, server.uploads.results).status_code == 403
    server.uploads.sweep()
    assert unused.is_file()
    for path in server.uploads.folder.rglob("*"):
        os.utime(path, (0, time.time() - 60 * KEPT_MINUTES - 1))
    server.uploads.sweep()
    assert list(server.uploads.folder.rglob("*")) == [server.uploads.results]


def test_a_visitor_names_no_path_address_or_model(server, client, talk, lookup_folder):
    for path in (talk, server.uploads.results / ".." / ".." / talk.name, f"{server.url}robots.txt"):
        assert download(server, path).status_code == 403
        file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
        data = {"data": ["gsw", file, None, "", ""]}
        refusal = requests.post(f"{server.url}gradio_api/call/normalize_file", json=data, timeout=60)
        assert refusal.status_code == 403 and "must be uploaded" in refusal.text
    with pytest.raises(AppError, match="not in the list of choices"):
        client.predict(str(lookup_folder), "sua", api_name="/normalize")


def test_visitors_at_once_get_their_own_answers(server, visit, varieties, tmp_path):
    normalizers = {name: Normalizer.from_pretrained(name) for name in ("gsw", "slv")}

    def visitor(number):
        language, client = list(normalizers)[number % 2], visit(server)
        text = f"{varieties[language].examples.dialect[number % 3]} {number}"
        (tmp_path / str(number)).mkdir()
        (file := tmp_path / str(number) / "talk.txt").write_text(text, "utf-8")
        (layered, _), _ = client.predict(language, handle_file(file), api_name="/normalize_file")
        answers = (
            client.predict(language, text, api_name="/normalize")["text"],
            Path(layered).read_text("utf-8"),
        )
        return answers, (normalizers[language](text).text,) * 2

    with ThreadPoolExecutor(6) as pool:
        answers, expected = zip(*pool.map(visitor, range(6)), strict=True)
    assert answers == expected and len(set(answers)) == 6
