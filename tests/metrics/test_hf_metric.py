import json
import os
import subprocess
import sys

import pytest

SCRIPT = """
import json
import evaluate
from dialect_norm.metrics import metric_path

layers = {"predictions": ["das ist es haus"], "references": ["das ist ein haus"]}
everything = evaluate.load(metric_path())
accuracy = evaluate.load(metric_path(), "accuracy")
accuracy.add(prediction="das ist es", reference=["das ist", "ein"], sources=["dasch", "es"])
accuracy.add(prediction="haus", reference=["haus"], sources=["huus"])
results = [everything.compute(**layers), everything.compute(**layers, sources=["dasch es huus"])]
print(json.dumps([*results, accuracy.compute(), evaluate.load(metric_path(), "cer").compute(**layers)]))
"""


def test_evaluate_loads_the_metrics_offline(tmp_path):
    # The library fixes its cache folder on import, so it runs in a process of its own.
    environment = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "HF_EVALUATE_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    sentences, everything, accuracy, cer = json.loads(done.stdout)
    assert list(sentences) == ["cer", "wer", "chrf", "char_bleu"]
    assert everything == pytest.approx(sentences | {"accuracy": 200 / 3, "error_reduction": 200 / 3})
    assert accuracy == pytest.approx({"accuracy": 200 / 3})
    assert cer == {"cer": 12.5}
