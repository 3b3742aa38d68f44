import pytest
from typer.testing import CliRunner

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.cli import app
from dialect_norm.formats import open_document
from dialect_norm.formats.tables.files import read_table, write_table
from dialect_norm.formats.tables.sheet import cell_text
from dialect_norm.models.baselines import MostFrequent

SURE = {"mää": "minä", "oon": "olen", "ja": "ja", "nyt": "nyt", "tiä": "tiedä", "on": "on"}
DOUBTFUL = [
    *[("talos", "talossa")] * 3,
    ("talos", "talosi"),
    *[("emmää", "emme")] * 2,
    *[("kyl", "kylä")] * 5,
    ("jos", "joskus"),
    ("kus", ""),
]


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A word that it saw n times out of m gets the confidence n / (m + 1), and an unseen one 0."""
    pairs = [*SURE.items()] * 20 + DOUBTFUL
    folder = tmp_path_factory.mktemp("review") / "toy"
    corpus = Corpus([Utterance([word], [form]) for word, form in pairs])
    Normalizer(MostFrequent.fit(corpus)).save_pretrained(folder)
    return folder


class Desk:
    """A folder to work in, and what a person does there."""

    def __init__(self, folder, model):
        self.folder, self.model = folder, model

    def run(self, *arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def normalized(self, name, text):
        source, output = self.write(f"raw/{name}", text), self.folder / name
        assert self.run("normalize", source, "--model", self.model, "-o", output).exit_code == 0
        return output

    def sentences(self, *lines, name="talk.tsv"):
        return self.normalized(name, "speaker\tutterance\n" + "".join(f"A\t{line}\n" for line in lines))

    def words(self, line, name="talk.tsv"):
        return self.normalized(name, "speaker\tword\n" + "".join(f"A\t{word}\n" for word in line.split()))

    def ask(self, source, *options, name="sheet.xlsx"):
        sheet = self.folder / name
        self.said = self.run("review", source, "-m", self.model, "-o", sheet, "--overwrite", *options).stderr
        return sheet

    def rows(self, path):
        sheet = read_table(path)
        return [{name: cell_text(row, n) for n, name in enumerate(sheet.names)} for _, row in sheet.body()]

    def asked(self, source, *options):
        return [row["dialect"] for row in self.rows(self.ask(source, *options, name="again.csv"))]

    def save(self, path, rows):
        write_table(path, list(rows[0]), [list(row.values()) for row in rows], overwrite=True)
        return path

    def answer(self, sheet, answers):
        """True marks a word as right."""
        rows = self.rows(sheet)
        assert set(answers) <= {row["dialect"] for row in rows}
        for row in rows:
            if (answer := answers.get(row["dialect"])) is not None:
                row.update({"ok": "x", "correction": ""} if answer is True else {"correction": answer})
        return self.save(sheet, rows)

    def apply(self, source, sheet, *options):
        return self.run("review", source, "--apply", sheet, *options)

    def layer(self, path):
        return [form for segment in open_document(path).segments for form in segment.standard]

    def edit(self, path, old, new):
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), "utf-8")


@pytest.fixture
def desk(tmp_path, model):
    return Desk(tmp_path, model)
