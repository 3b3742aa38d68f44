import gzip
import os
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import settings

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.core import downloads
from dialect_norm.core.corpus import Origin
from dialect_norm.models.baselines import MostFrequent

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sources():
    """The local mirror of the real data."""
    if not os.environ.get("DIALECT_NORM_SOURCES"):
        pytest.skip("needs the real data: set DIALECT_NORM_SOURCES to a local mirror")
    return Path(os.environ["DIALECT_NORM_SOURCES"])


TOY_STEMS = [
    "talo",
    "kala",
    "kivi",
    "suo",
    "tie",
    "kuori",
    "pieni",
    "nuori",
    "lumi",
    "vene",
    "sieni",
    "juoma",
]
TOY_SPEAKERS = {"s1": ("Ylä", "North"), "s2": ("Ylä", "North"), "s3": ("Ala", "South")}


@pytest.fixture(scope="session")
def toy_corpus():
    """A made-up dialect: uo is ua, ie is iä, and -ssa loses its end. `mä` is `minä` before `oon`, else `me`."""
    chance = random.Random(0)
    utterances = []
    for number in range(300):
        pairs = chance.choice([[("mä", "minä"), ("oon", "olen")], [("mä", "me"), ("ollaan", "olemme")], []])
        for stem in chance.choices(TOY_STEMS, k=chance.randint(1, 4)):
            spoken = stem.replace("uo", "ua").replace("ie", "iä")
            pairs = [*pairs, chance.choice([(spoken, stem), (spoken + "s", stem + "ssa")])]
        speaker = chance.choice(list(TOY_SPEAKERS))
        location, area = TOY_SPEAKERS[speaker]
        dialect, standard = map(list, zip(*pairs, strict=True))
        utterances.append(
            Utterance(dialect, standard, str(number), speaker=speaker, location=location, dialect_area=area)
        )
    return Corpus(utterances, Origin("toy"))


@pytest.fixture(scope="session")
def lookup_folder(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "lookup"
    Normalizer(MostFrequent.fit(toy_corpus)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tagger_folder(toy_corpus, tmp_path_factory):
    from dialect_norm.training.settings.tagger import TaggerSettings
    from dialect_norm.training.tagger.train import train_tagger

    settings = TaggerSettings(rounds=1, tagger_width=24, context_width=16, trait_size=16)
    folder = tmp_path_factory.mktemp("models") / "tagger"
    Normalizer(train_tagger(toy_corpus, settings)).save_pretrained(folder)
    return folder


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each entry of `server.faults` spoils one answer."""

    def do_GET(self):
        server = self.server
        wanted = self.headers.get("Range")
        server.requests.append((self.path, wanted))
        fault = server.faults.pop(0) if server.faults else None
        body = server.files.get(unquote(self.path))
        if body is None or isinstance(fault, int):
            return self.send_error(fault or 404)
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted and fault != "no ranges" else 0
        if start and start >= len(body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            body = gzip.compress(body)
            self.send_header("Content-Encoding", "gzip")
        body = body[start:]
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{abs(hash(body)):x}"')
        self.send_header("X-Repo-Commit", "c" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for GitHub, with an empty cache and no mirror."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.faults = {}, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("DIALECT_NORM_DOWNLOAD_URL", server.url)
        monkeypatch.setenv("DIALECT_NORM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("DIALECT_NORM_SOURCES", raising=False)
        monkeypatch.setattr(downloads, "RETRY_SECONDS", (0,))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
