import hashlib
import random

import pytest

from dialect_norm.core import downloads
from dialect_norm.core.downloads import PinnedFile, blob_id, fetch
from dialect_norm.core.errors import DialectNormError

BODY = random.Random(0).randbytes(400_000)
FILE = PinnedFile("me/data", "c0ffee", "some å/big.bin", hashlib.sha1(b"blob 400000\0" + BODY).hexdigest())
URL_PATH = "/me/data/c0ffee/some å/big.bin"


@pytest.fixture
def served(server):
    server.files[URL_PATH] = BODY
    return server


def fetched_bytes(**options):
    return fetch([FILE], **options).paths[FILE.name].read_bytes()


def leave_partial(content):
    path = downloads.cache_folder() / f"downloads{URL_PATH}.partial"
    path.parent.mkdir(parents=True)
    path.write_bytes(content)


def test_checksum_is_gits(tmp_path):
    (tmp_path / "hello").write_bytes(b"hello\n")
    assert blob_id(tmp_path / "hello") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_a_file_is_downloaded_once(served):
    assert fetched_bytes() == fetched_bytes() == BODY
    assert len(served.requests) == 1


def test_a_damaged_cache_entry_is_downloaded_again(served):
    fetch([FILE]).paths[FILE.name].write_bytes(b"rot")
    assert fetched_bytes() == BODY


def test_a_later_run_resumes_where_a_broken_one_stopped(served):
    served.faults += ["cut", "cut"]
    with pytest.raises(DialectNormError, match=r"big\.bin: the download failed.*again to resume"):
        fetch([FILE])
    assert fetched_bytes() == BODY
    first, *resumed = (wanted for _, wanted in served.requests)
    second, third = (int(wanted[6:-1]) for wanted in resumed)
    assert first is None
    assert 0 < second < third < len(BODY)


@pytest.mark.parametrize(
    ("partial", "faults"),
    [(BODY[:1000], ["no ranges"]), (b"other bytes", []), (BODY, []), (BODY + b"more", []), (b"", [503])],
    ids=["server without ranges", "wrong start", "complete", "too long", "busy server"],
)
def test_any_partial_file_ends_as_the_pinned_one(served, partial, faults):
    leave_partial(partial)
    served.faults += faults
    assert fetched_bytes() == BODY


def test_a_changed_file_is_refused_by_name_unless_allowed(served):
    served.files[URL_PATH] = b"changed"
    with pytest.raises(DialectNormError, match=f"{FILE.name}: differs from the pinned checksum"):
        fetch([FILE])
    assert fetch([FILE], allow_unofficial=True).unofficial == [FILE.name]
    served.files[URL_PATH] = BODY
    assert fetch([FILE], allow_unofficial=True).unofficial == []


def test_a_missing_file_is_not_retried(server):
    with pytest.raises(DialectNormError, match="HTTP 404"):
        fetch([FILE])
    assert len(server.requests) == 1


def test_an_oversized_answer_is_dropped(served, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    with pytest.raises(DialectNormError, match="larger than 1,000 bytes"):
        fetch([FILE], allow_unofficial=True)
    assert not list(downloads.cache_folder().rglob("big.bin*"))


def test_a_mirror_never_falls_back_on_the_network(served, tmp_path, monkeypatch):
    monkeypatch.setenv("DIALECT_NORM_SOURCES", str(tmp_path))
    with pytest.raises(DialectNormError, match=r"big\.bin: missing from the mirror"):
        fetch([FILE])
    assert served.requests == []
