"""What holds for every command. Commands, inputs and outputs are found in the application itself."""

import re
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.cli import app
from dialect_norm.corpora.speech import read_speech
from dialect_norm.formats import bad_files, dataset, read_corpus
from dialect_norm.formats.extensions import EXTENSIONS

STORED = Path(__file__).parents[1] / "compatibility" / "0.1.0"
# What a parameter is given, by its name. Those of the second table are given even where they are optional.
REQUIRED = {"pattern": "suo*", "word": "perro", "table": "atlas.csv", "language": "es", "targets": "fr"}
REQUIRED |= {"target": "fr", "dialect": "dialect.txt", "standard": "standard.txt", "dataset": "dataset"}
ALWAYS = {"corpus": "corpus", "model": "tagger", "dictionaries": "dictionaries", "text": "suossa"}
# What a command needs besides, or to be quick.
EXTRA = {
    "normalize": {"source": "corpus/speech.csv"},
    "evaluate": {"model": None, "predictions": "standard.txt"},
    "train": {"method": "csmt", "language": "und", "settings": ["tune=false", "rerank=false"]},
    "dialectalize": {"model": "toy.rules", "location": "Ala"},
    "variants": {"standard": "uo"},
    "leave-out": {"count": "1"},
    "clusters": {"bootstrap": "0"},
    "report": {"sweep": False},
    "demo": {"dictionaries": None},
    "lexicon induce": {"model": None, "method": "pivot"},
    "lexicon evaluate": {"model": None, "methods": "pivot", "gold": "es-fr.tsv"},
}
# These download, or train for minutes. They are only run as far as the guard.
NOT_RUN = {"benchmark build", "benchmark run", "lexicon download", "lexicon train"}


def leaves(group, prefix=""):
    for name, command in group.commands.items():
        yield from leaves(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


COMMANDS = {name: {p.name: p for p in command.params} for name, command in leaves(get_command(app))}


def is_output(parameter):
    writes = parameter.metavar and re.match(r"Write|Draw|Map the|Plot|Save", parameter.help or "")
    return "-o" in parameter.opts or bool(writes)


def is_input(parameter):
    names_file = re.search(
        "CORPUS|INPUT|FILE|TABLE|SHEET|DICTIONARY|GEOJSON|YAML|PATH", parameter.metavar or ""
    )
    return (
        not is_output(parameter)
        and parameter.name != "folder"
        and bool(names_file or parameter.metavar in ("DIALECT", "STANDARD"))
    )


def output_name(parameter):
    offered = re.findall(r"\.[a-z]+\b", parameter.help)
    if parameter.metavar in ("DIR", "PATH") and ".csv" not in offered:
        return "result"
    return "result" + (
        ".json"
        if parameter.metavar == "JSON"
        else offered[0]
        if offered and ".csv" not in offered
        else ".csv"
    )


OUTPUTS = [
    (name, p.name) for name, parameters in COMMANDS.items() for p in parameters.values() if is_output(p)
]
RUN = [(name, output) for name, output in OUTPUTS if name not in NOT_RUN]


def run(name, **given):
    parameters, words = COMMANDS[name], name.split()
    values = ALWAYS | {
        key: REQUIRED.get(key) for key, p in parameters.items() if p.required and key not in ALWAYS
    }
    values |= {key: output_name(p) for key, p in parameters.items() if "-o" in p.opts}
    if "source" in values:
        values["source"] = "es" if name.startswith("lexicon") else "corpus"
    values |= EXTRA.get(name, {}) | given
    for key, parameter in parameters.items():
        value = values.get(key)
        if isinstance(value, bool):
            words.append((parameter.opts if value else parameter.secondary_opts)[0])
        for item in value if isinstance(value, list) else [value] * isinstance(value, str):
            words += [item] if parameter.param_type_name == "argument" else [parameter.opts[0], item]
    return CliRunner().invoke(app, words, catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    shutil.copytree(STORED / "tagger", folder / "tagger")
    shutil.copy(STORED / "toy.rules", folder)
    (folder / "corpus").mkdir()
    corpus = read_corpus(shutil.copy(STORED / "corpus.csv", folder / "corpus" / "speech.csv"))
    dataset.write_parquet(folder / "dataset" / "toy" / "train.parquet", corpus.utterances, {})
    splits = dict.fromkeys(["train"], dataset.SplitInfo(len(corpus), corpus.token_count, 3, 0, "0"))
    dataset.write_manifest(folder / "dataset", {"toy": dataset.ConfigInfo("toy", "cc0-1.0", splits)})
    (folder / "dictionaries").mkdir()
    files = {
        "dialect.txt": "".join(" ".join(u.dialect) + "\n" for u in corpus),
        "standard.txt": "".join(" ".join(u.standard) + "\n" for u in corpus),
        "speakers.csv": "speaker,sex\ns1,f\ns2,m\n",
        "atlas.csv": "site,latitude,longitude,variant\na,47,7,x\nb,47,8,y\nc,46,8,y\n",
        "dictionaries/es-en.tsv": "perro\tdog\ngato\tcat\n",
        "dictionaries/en-fr.tsv": "dog\tchien\ncat\tchat\n",
        "es-fr.tsv": "perro\tchien\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(autouse=True)
def workplace(template, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "work"))
    monkeypatch.setenv("DIALECT_NORM_SOURCES", str(tmp_path / "no-mirror"))  # so that nothing is downloaded


def test_every_command_that_replaces_files_takes_o():
    replacing = {name for name, parameters in COMMANDS.items() if "overwrite" in parameters} - {"publish"}
    assert {"normalize", "lexicon train"} < replacing
    assert not [name for name in replacing if not any("-o" in p.opts for p in COMMANDS[name].values())]


@pytest.mark.parametrize(("name", "output"), OUTPUTS)
def test_no_input_is_replaced(name, output):
    before = contents()
    forced = {"overwrite": True}
    for parameter in filter(is_input, COMMANDS[name].values()):
        with pytest.raises(DialectNormError, match=r"^dialect\.txt: is an input") as refusal:
            run(name, **{parameter.name: "dialect.txt", output: "dialect.txt"}, **forced)
        assert "overwrite" not in str(refusal.value)
    assert contents() == before


@pytest.mark.parametrize("name", [name for name, output in RUN if output == "output" and name != "normalize"])
def test_no_file_of_an_input_folder_is_replaced(name):
    folder = "dictionaries" if "dictionaries" in COMMANDS[name] else "corpus"
    if not {"corpus", "source", "dictionaries"} & COMMANDS[name].keys():
        pytest.skip("reads no folder")
    before = contents()
    with pytest.raises(DialectNormError, match=r"is an input|name ends in"):
        run(name, output=str(next(Path(folder).iterdir())), overwrite=True)
    assert contents() == before


@pytest.mark.parametrize("name", [name for name, parameters in COMMANDS.items() if "speakers" in parameters])
def test_the_speakers_table_is_used(name, monkeypatch):
    if name == "demo":
        monkeypatch.setattr(pytest.importorskip("dialect_norm.demo.server"), "serve", lambda *_: None)
    given = {"corpus": "dataset", "split": "train"}
    assert "speakers.csv: has no row for s3" in run(name, speakers="speakers.csv", **given).stderr


@pytest.mark.parametrize(
    ("name", "output"), [pair for pair in RUN if pair[0] not in ("normalize", "prepare", "dialectalize")]
)
def test_a_result_in_the_folder_is_not_read_as_speech(name, output):
    """The commands that are left out write transcripts."""
    result = Path("corpus", output_name(COMMANDS[name][output]))
    if result.suffix and result.suffix not in EXTENSIONS:
        pytest.skip("no transcript has such a name")
    speech = read_speech("corpus").utterances
    assert run(name, **{output: str(result)}).exit_code == 0 and result.exists()
    with bad_files() as left_out:
        assert read_speech("corpus").utterances == speech
        assert len(read_corpus("corpus")) == len(speech)
    assert not left_out


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"search suo* corpus -o corpus/hits.{ending}"
            for ending in ("csv", "tsv", "xlsx", "jsonl", "parquet")
        ),
        "search suo* corpus --counts -o corpus/counts.csv",
        "align corpus -o corpus/links.txt",
        "lexicon dialects corpus --wide -o corpus/wide.csv",
        "lexicon induce dictionaries -s es -t fr --method pivot -o dictionaries/es-fr.tsv",
        "lexicon induce dictionaries -s es -t fr --method pivot -o dictionaries/es-fr.dix",
    ],
)
def test_a_command_gives_the_same_beside_its_own_result(line):
    CliRunner().invoke(app, line.split(), catch_exceptions=False)
    first = Path(line.split()[-1]).stat().st_size
    again = CliRunner().invoke(app, [*line.split(), "--overwrite"], catch_exceptions=False)
    assert again.exit_code == 0 and Path(line.split()[-1]).stat().st_size == pytest.approx(first, abs=8)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "file,line,text\na.wav,1,mä oon\n"),
        ("a.csv", "standard,dialect\nminä olen,mä (2)\n"),
        ("a.conllu", "# sent_id = a.eaf:1\n1\tmä\t_\t_\t_\t_\t_\t_\t_\t_\n"),
    ],
)
def test_a_transcript_that_resembles_a_result_is_read(name, text):
    Path("corpus", name).write_text(text, "utf-8")
    assert str(Path("corpus", name)) in {utterance.file for utterance in read_speech("corpus")}


@pytest.mark.parametrize(("name", "output"), RUN)
def test_a_failing_write_names_the_users_file_and_damages_nothing(name, output):
    resource = pytest.importorskip("resource")
    result = output_name(COMMANDS[name][output])
    others = {key: None for key, p in COMMANDS[name].items() if is_output(p) and not p.required}
    if name == "prepare":  # numba writes its compiled code on the first run.
        run(name, output="first.csv")
    if "." in result:
        Path(result).write_text("earlier", "utf-8")
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, limits[1]))
    try:
        with pytest.raises(DialectNormError) as failure:
            run(name, **others | {output: result}, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert re.fullmatch(r"result[^:]*: could not be written \(.*\)\.", str(failure.value))
    assert contents() == before and not list(Path().rglob(".partial*"))


@pytest.mark.parametrize("line", ["labels -m tagger", "search suo* corpus"])
def test_redirected_output_is_utf8_under_any_code_page(line):
    assert (
        "Ylä".encode()
        in CliRunner(charset="cp1251").invoke(app, line.split(), catch_exceptions=False).stdout_bytes
    )


def test_a_control_character_leaves_a_chart_valid():
    from lxml import etree

    path = Path("corpus/speech.csv")
    path.write_text(path.read_text("utf-8").replace("Ala", "A\x01la"), "utf-8")
    run("clusters", dendrogram="tree.svg", output="map.svg")
    for name in ("tree.svg", "map.svg"):
        assert "A\ufffdla" in "".join(etree.parse(name).getroot().itertext())


def test_a_reverse_model_is_refused_in_python_too():
    info = Path("tagger/dialect_norm.json")
    info.write_text(info.read_text("utf-8").replace('"reverse": false', '"reverse": true'), "utf-8")
    with pytest.raises(DialectNormError, match="goes from the standard to dialect"):
        Normalizer.from_pretrained("tagger")
