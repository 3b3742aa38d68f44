from dataclasses import replace
from pathlib import Path

import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.dialectometry import Survey, read_speech


def said(speaker, words=100, file="talk.csv", place=None, form="suo", **facts):
    return Utterance(
        ["sua"] * words, [form] * words, speaker=speaker, file=file, location=place, facts=facts or None
    )


def left_out(*speech, **options):
    return {row.name: row.reason for row in Survey.of(Corpus(list(speech)), **options).left_out}


@pytest.mark.parametrize(
    "asking",
    [
        *(
            said(code)
            for code in ("INT", "int1", "oslo_int_2", "Haastattelija", "intervjuer 2", "Explorator")
        ),
        said("X", role="Investigator"),
        said("X", Rolle="intervjuar"),
        said("X", speaker_type="field worker"),
        said("X", is_interviewer="yes"),
    ],
)
def test_interviewers_are_known_by_code_or_role(asking, caplog):
    speech = said("Anna"), said("Quint", occupation="researcher"), asking
    assert list(left_out(*speech)) == [asking.speaker]
    assert f"{asking.speaker} (100 words). Pass `everyone=True`" in caplog.text
    assert not left_out(*speech, everyone=True)


@pytest.mark.parametrize(
    ("speech", "names"),
    [
        ([said("Anna", interviewer="khs"), said("khs")], ["khs"]),
        ([said("Anna"), said("INT", role="informant")], []),
        ([said("INT01"), said("INT02")], []),
        ([said(None, file="int1.txt"), said(None, file="anna.txt")], []),
        # Whoever speaks the standard at a place, or in a table with no places, is an informant.
        ([said("Anna", place="Oulu"), said("Bo", place="Espoo", form="sua")], []),
        ([said("Anna"), said("Bo", 60, form="sua")], []),
        ([said("Anna", place="Oulu"), said("kk", 60, form="sua")], ["kk"]),
        ([said("Anna", file="1"), said("kk", 60, "1", form="sua"), said("Bo", file="2")], ["kk"]),
        ([said("Anna", 90, "1", "Oulu"), said("kk", 60, "1", "Oulu", "sua"), said("Bo", file="2")], ["kk"]),
        (
            [
                said("Anna", 99, "1", "Oulu"),
                said("Bo", 99, "2", "Oulu"),
                said("k", 50, "1"),
                said("k", 50, "2"),
            ],
            ["k"],
        ),
        # One table of many places does not make a traveller of whoever lacks a place.
        ([said("Anna", place="Oulu"), said("Bo", place="Espoo"), said("Cid", 60)], []),
    ],
)
def test_who_is_an_interviewer(speech, names):
    assert list(left_out(*speech)) == names


@pytest.mark.parametrize(("host", "guest"), [(True, False), (True, True), (False, False)])
def test_a_code_that_travels_with_its_hosts_is_an_interviewer(host, guest):
    hosts = [said(f"s{n}", 200, f"{n}.eaf", f"p{n}" if host else None) for n in range(3)]
    visits = [said("khs", 60, f"{n}.eaf", f"p{n}" if guest else None) for n in range(3)]
    assert list(left_out(*hosts, *visits)) == ["khs"]
    assert not left_out(*(replace(u, speaker="A") for u in hosts), *visits)


def test_few_words_are_few_beside_the_others():
    assert left_out(said("A", 60), said("B", 60), said("C", 9)) == {"C": "very few words"}
    assert list(left_out(said("A", 900), *(said(name, 9) for name in "BCD"), said("E", 50))) == list("BCD")
    assert not left_out(said("A", 12), said("B", 9), said("C", 4))
    assert not left_out(said("A", 900), *(said(str(n), 9) for n in range(60)))


def test_those_who_are_asked_for_alone_stay():
    assert Survey.of(Corpus([said("A"), said("INT")]), where="speaker=INT").names == ["INT"]


@pytest.mark.parametrize(
    "header",
    [
        "@Participants:\tAIN Aino Participant,\n\tKKK Kai Investigator",
        "@ID:\tfin|c|KKK|||||Investigator|||",
    ],
)
def test_chat_names_its_roles(tmp_path, header):
    (tmp_path / "a.cha").write_text(f"@Begin\n{header}\n*KKK:\tno mitä ?\n*AIN:\tmie oon .\n@End\n", "utf-8")
    assert Survey.of(read_speech(tmp_path / "a.cha")).names == ["AIN"]


def test_every_command_leaves_them_out_unless_told(run, files, rows):
    more = "INT,suo tie sade,suo tie sade\n" * 30 + "Kid,sua sua,suo suo\n"
    Path("speech.csv").write_text((files / "speech.csv").read_text("utf-8") + more, "utf-8")
    for command in ("variants speech.csv --standard uo", "clusters speech.csv -k 2", "topics speech.csv"):
        told = run(f"{command} -o a.csv --overwrite").stderr
        assert "INT (90 words)" in told and "Kid (2 words). Pass --everyone" in told
        run(f"{command} -o b.csv --overwrite --everyone")
        assert {r["speaker"] for r in rows("b.csv")} - {r["speaker"] for r in rows("a.csv")} == {"INT", "Kid"}
    for flag, heard in (("", False), ("--everyone", True)):
        assert ("INT" in run(f"lexicon dialects speech.csv --word suo {flag}").stdout) == heard
    Path("new.txt").write_text("INT: sae suo kae tuo kuori\nB: sare sua\n" * 2, "utf-8")
    assert "in the area NW" in run("locate PLACED new.txt").stdout
