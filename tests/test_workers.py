import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.normalizer import workers

TEXTS = ["Mä oon talos.", "", "kuaþri piäni\nmä ollaan", "12 tuales mä tuales siämis"] * 10
LABELS = [None, "s1", "North", None, "Ala"] * 8


@pytest.fixture(autouse=True)
def small_shares(monkeypatch):
    monkeypatch.setattr(workers, "WORTH_STARTING", 100)
    monkeypatch.setattr(workers, "LEAST_SHARE", 50)


def started_by(work):
    before = set(multiprocessing.active_children())
    return work(), set(multiprocessing.active_children()) - before


@pytest.mark.parametrize("forks", [workers.FORKS, False])
def test_processes_give_what_one_gives(tagger_folder, monkeypatch, forks):
    monkeypatch.setattr(workers, "FORKS", forks)
    one, two = (
        Normalizer.from_pretrained(tagger_folder, word_list={"piäni": "X"}, workers=n) for n in (1, 2)
    )
    expected, none = started_by(lambda: one(TEXTS, LABELS))
    results, children = started_by(lambda: two(TEXTS, LABELS))
    assert (len(none), len(children)) == (0, 1)
    assert [result.text for result in results] == [result.text for result in expected]
    assert [(t.start, t.end, pytest.approx(t.confidence, abs=1e-4)) for t in results[-2].tokens] == [
        (t.start, t.end, t.confidence) for t in expected[-2].tokens
    ]
    others = [
        [form.standard for r in rs for t in r.tokens for form in t.alternatives] for rs in (results, expected)
    ]
    assert others[0] == others[1] != []
    assert two.unknown_characters == one.unknown_characters == {"þ": 10}


def test_a_script_that_leaves_its_workers_running_ends_quietly(tagger_folder):
    script = f"""import dialect_norm
normalizer = dialect_norm.Normalizer.from_pretrained({str(tagger_folder)!r}, workers=2)
print(len(normalizer(["mä oon talos " * 10] * 600)))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("600\n", "")


def test_a_short_text_and_a_servers_thread_start_no_process(tagger_folder):
    normalizer = Normalizer.from_pretrained(tagger_folder, workers=2)
    assert not started_by(lambda: normalizer(TEXTS[:2]))[1]
    with ThreadPoolExecutor() as threads:
        assert not started_by(lambda: threads.submit(normalizer, TEXTS).result())[1]


def test_a_worker_that_is_killed_is_an_error_and_then_replaced(tagger_folder):
    normalizer = Normalizer.from_pretrained(tagger_folder, workers=2)
    _, (child,) = started_by(lambda: normalizer(TEXTS))
    os.kill(child.pid, signal.SIGTERM)
    with pytest.raises(DialectNormError, match="workers=1"):
        normalizer(TEXTS)
    assert len(normalizer(TEXTS)) == len(TEXTS)


def test_workers_end_with_a_killed_parent_where_its_id_stays_as_on_windows(tagger_folder):
    script = f"""import os, dialect_norm
os.getppid = lambda: 4
normalizer = dialect_norm.Normalizer.from_pretrained({str(tagger_folder)!r}, workers=2)
print(len(normalizer(["mä oon talos " * 10] * 600)), flush=True)
input()"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline().strip() == b"600"
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()
        try:  # The worker has the parent's output, which ends only when the worker does.
            assert parent.communicate(timeout=60)[0] == b""
        except subprocess.TimeoutExpired:
            worker.kill()
            raise
