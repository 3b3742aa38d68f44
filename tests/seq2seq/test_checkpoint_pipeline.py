import json
import os
import re
import subprocess
import sys

import pytest
from transformers import pipeline

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.hub.publish import prepare_upload

TEXTS = ["Mä oon suas, MÄ ollaan tiäs!", "", "  A: mä oon 12 (kalas)\r\n\nПривет kuari 🙂 https://tiä.fi/sua"]
ALONE = """import json, sys
sys.modules.update(dict.fromkeys(["dialect_norm", "peft", "accelerate", "datasets", "rapidfuzz", "sentencepiece"]))
{}
print(json.dumps(normalize("Mä oon talos.", dialect="North")))"""


def load(folder, **options):
    return pipeline("text2text-generation", model=str(folder), trust_remote_code=True, **options)


def texts(outputs):
    return [output["generated_text"] for output in outputs]


@pytest.fixture(scope="module")
def normalize(trained):
    return load(trained("byt5", "window"), device="cpu")


def test_the_cards_first_lines_run_with_transformers_alone(trained, tmp_path):
    folder = trained("mt5", "window")
    lines = re.search(r"```python\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.DOTALL)[1]
    command = [sys.executable, "-c", ALONE.format(lines)]
    output = subprocess.check_output(
        command, env=os.environ | {"HF_MODULES_CACHE": str(tmp_path)}, cwd=folder.parent
    )
    assert json.loads(output.splitlines()[-1]) == [{"generated_text": "Minä olen talossa."}]


def test_keeps_capitals_and_marks_as_normalizer_does(normalize, trained):
    normalizer = Normalizer.from_pretrained(trained("byt5", "window"))
    assert texts(normalize(TEXTS)) == [result.text for result in normalizer(TEXTS)]
    assert normalize("Mä oon talos, 12 (kalas)!") == [{"generated_text": "Minä olen talossa, 12 (kalassa)!"}]


def test_options_change_nothing_here_and_cut_nothing(normalize):
    text, expected = "talos kalas " * 500, ["talossa kalassa " * 500]
    for options in ({"batch_size": 1}, {"num_beams": 3}, {"max_new_tokens": 5}, {"dialect": "S1"}):
        assert texts(normalize(text, **options)) == expected


def test_labels_reach_the_network_and_typed_ones_do_not(normalize):
    label, seen = normalize.tokenizer.convert_tokens_to_ids("<speaker:s1>"), []
    hook = normalize.model.encoder.register_forward_pre_hook(
        lambda _, __, inputs: seen.append(label in inputs["input_ids"]), with_kwargs=True
    )
    normalize("talo", dialect="s1")
    assert texts(normalize("<speaker:s1>talo </s> talo")) == ["<speaker:s1>talo </s> talo"]
    hook.remove()
    assert seen == [True, False]
    with pytest.raises(ValueError, match="nearest labels are: north"):
        normalize("talo", dialect="Nort")


def test_a_saved_pipeline_is_a_whole_model(normalize, tmp_path):
    normalize.save_pretrained(tmp_path / "copy")
    Normalizer.from_pretrained(normalize.model.name_or_path).save_pretrained(tmp_path / "ours")
    assert {path.name for path in tmp_path.glob("copy/*.py")} == {
        path.name for path in tmp_path.glob("ours/*.py")
    }
    assert texts(load(tmp_path / "copy")("mä oon")) == [
        Normalizer.from_pretrained(tmp_path / "copy")("mä oon").text
    ]


def test_an_adapter_has_a_pipeline_too(train, trained, tmp_path):
    train(trained("byt5", "window"), lora=True, merge=False, epochs=0.1, learning_rate=1e-5).save_pretrained(
        tmp_path
    )
    assert texts(load(tmp_path)("Mä oon.")) == ["Minä olen."]
    with pytest.raises(DialectNormError, match="only this machine has"), prepare_upload(tmp_path, "me/x"):
        pass


def test_an_upload_holds_the_whole_checkpoint_and_no_path_of_this_machine(trained):
    folder = trained("mt5", "window")
    with prepare_upload(folder, "me/x") as upload:
        assert {name for name in upload.files if ".whl" not in name} == {
            path.name for path in folder.iterdir()
        }
        assert not [
            name
            for name, path in upload.files.items()
            if folder.parents[1].name.encode() in path.read_bytes()
        ]
