"""Follows docs/tutorial.md: runs its commands, fills in the sheet as its table says, and checks what it shows."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import openpyxl
from pympi import Eaf
from typer.testing import CliRunner

from dialect_norm.cli import app

DOCS = Path(__file__).parents[1] / "docs"
STEP = re.compile(r"^```(\w+)\n(.*?)^```$|^(\| dialect \|.*?)\n\n", re.MULTILINE | re.DOTALL)


def run(command):
    if not command.startswith("dialect-norm "):
        return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout
    result = CliRunner().invoke(app, shlex.split(command, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def fill_in(table):
    names, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    answers = {row[0]: dict(zip(names, row, strict=True)) for row in rows}
    book = openpyxl.load_workbook("sheet.xlsx")
    header, *body = book.active.iter_rows()
    found = set()
    for row in body:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        if answer := answers.get(cells["dialect"].value):
            assert cells["suggestion"].value == answer["suggestion"], "the page shows another suggestion"
            cells["correction"].value, cells["ok"].value = answer["correction"], answer["ok"]
            found.add(answer["dialect"])
    assert found == set(answers), "the page answers a word that is not asked"
    book.save("sheet.xlsx")
    return answers.values()


def mark_all_as_right(path):
    book = openpyxl.load_workbook(path)
    header, *body = book.active.iter_rows()
    for row in body:
        row[[cell.value for cell in header].index("ok")].value = "x"
    book.save(path)


def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    output, answers = "", []
    for kind, block, table in STEP.findall((DOCS / "tutorial.md").read_text("utf-8")):
        if table:
            answers = fill_in(table)
        elif kind == "sh":
            output = "".join(map(run, block.splitlines()))
            if "--sample" in block:
                mark_all_as_right(block.split()[-1])
        else:
            for line in block.splitlines():
                assert " ".join(line.split()) in " ".join(output.split()), output

    tiers = [Eaf("corpus/interview.eaf").get_annotation_data_for_tier(f"standard@{who}") for who in "AB"]
    layer = " ".join(annotation[2] for tier in tiers for annotation in tier).lower()
    corrections = [answer["correction"].lower() for answer in answers if answer["correction"]]
    assert corrections and all(correction in layer for correction in corrections)
