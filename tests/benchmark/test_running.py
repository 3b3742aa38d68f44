import pytest
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.benchmark import running
from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.cli import app

QUICK = ["rounds=1", "tagger_epochs=1", "context_epochs=1", "tagger_width=8", "speller=false"]


@pytest.fixture
def run(mirror, tmp_path):
    build_benchmark(tmp_path / "data", ["gos1a", "gos1b"])

    def run(*configs, settings=QUICK):
        options = [f"--config={config}" for config in configs] + [f"--set={setting}" for setting in settings]
        arguments = ["benchmark", "run", str(tmp_path / "data"), "--out", str(tmp_path / "mine"), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def test_a_run_goes_on_where_it_stopped_and_keeps_to_one_recipe(run, tmp_path, monkeypatch):
    trained, train = [], running.run_recipe
    monkeypatch.setattr(running, "run_recipe", lambda r, run: trained.append(r.config) or train(r, run=run))
    first = run("gos1a").splitlines()
    both = run("gos1a", "gos1b").splitlines()
    assert both[:3] == first and both[3].startswith("| gos1b |") and "| mine |" in both[3]
    (tmp_path / "mine/gos1b.result.json").unlink()
    run("gos1b")
    assert trained == ["gos1a", "gos1b"]
    results = running.read_results([tmp_path / "mine"])
    assert [result["reports"][0]["corpus"]["split"] for result in results] == ["test", "test"]
    with pytest.raises(DialectNormError, match="other settings"):
        run("gos1a", settings=[])


def test_a_missing_config_shows_before_any_training(run, tmp_path):
    with pytest.raises(DialectNormError, match="skn1a"):
        run("gos1a", "skn1a")
    assert not (tmp_path / "mine").exists()
