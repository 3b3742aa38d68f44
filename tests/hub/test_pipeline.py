import re
import subprocess
import sys
from pathlib import Path

import pytest
from datasets import Dataset
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from dialect_norm import Normalizer

ROOT = Path(__file__).parents[2]
TEXTS = ["Sua, tiä!", "", "talos\nkalas"]
OUTPUTS = [{"generated_text": text} for text in ["Suo, tie!", "", "talossa\nkalassa"]]


def load(folder, **options):
    return pipeline("text2text-generation", model=str(folder), trust_remote_code=True, **options)


@pytest.fixture(scope="module")
def normalize(lookup_folder):
    return load(lookup_folder, device="cpu", batch_size=2)


def test_every_kind_of_input(normalize):
    dataset = Dataset.from_dict({"text": TEXTS})
    assert normalize(TEXTS[0]) == normalize({"text": TEXTS[0]}) == OUTPUTS[:1]
    assert normalize([]) == []
    for inputs in (TEXTS, tuple(TEXTS), dataset, dataset["text"], KeyDataset(dataset, "text")):
        assert normalize(inputs) == OUTPUTS
    assert list(normalize(dataset.to_iterable_dataset())) == OUTPUTS


def test_a_generator_is_read_lazily(normalize):
    texts = (text for text in TEXTS * 100)
    assert next(normalize(texts)) == OUTPUTS[0]
    assert len(list(texts)) == 298


def test_labels(tagger_folder, monkeypatch):
    normalize, seen = load(tagger_folder, dialect="North"), []
    assert normalize("Mä oon suas.") == [
        {"generated_text": Normalizer.from_pretrained(tagger_folder)("Mä oon suas.", "North").text}
    ]
    model = normalize.normalizer.model
    predict = model.predict
    monkeypatch.setattr(
        model, "predict", lambda words, labels, capitals: seen.extend(labels) or predict(words, labels)
    )
    normalize(["sua", {"text": "sua", "dialect": "s3"}])
    normalize(["sua", "sua"], dialect=["s1", None])
    assert seen == ["area:North", "speaker:s3", "speaker:s1", None]


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (["sua", None], {}, "must be text"),
        (7, {}, "must be text"),
        ([{"words": "sua"}], {}, "only: words"),
        (["sua", "tiä"], {"dialect": [None]}, "more texts than"),
        (["sua"], {"dialect": [None, None]}, "more dialect labels"),
        ("sua", {"dialect": "Nowhere"}, "unknown dialect"),
        ("sua", {"dialekt": "s1"}, 'no option "dialekt"'),
        ("sua", {"batch_size": -1}, "1 or more"),
    ],
)
def test_bad_input(normalize, inputs, options, message):
    with pytest.raises(ValueError, match=message):
        normalize(inputs, **options)


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_pipeline_lines(tmp_path):
    (block,) = [block for block in python_blocks("README.md") if "pipeline(" in block]
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", block], cwd=tmp_path, encoding="utf-8"
    )
    (promised,) = re.findall(r"# (\[\{.*\}\])", block)
    assert printed.strip() == promised


def test_the_map_example_of_the_docs():
    names = {"dataset": Dataset.from_dict({"dialect_text": ["mä oon"] * 2, "speaker": ["SKN10a", None]})}
    for block in python_blocks("docs/pipeline.md")[:2]:
        exec(block, names)
    assert list(names["dataset"]["normalized"]) == ["minä olen"] * 2
