"""A loopback server that answers as the Hub does, for the one repository me/x."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from huggingface_hub import constants

COMMIT = "0" * 40
PAID = "hosting Gradio and Docker Spaces on free cpu-basic requires a PRO subscription"


def faults(card):
    """The rules of the Hub's validator that our cards can break, as its messages state them."""
    fields = (card.startswith("---") and yaml.safe_load(card.split("---")[1])) or {}
    for code in fields.get("language", ()):
        if not re.fullmatch("[a-z]{2,3}|code|multilingual", code):
            yield f'"language" with value "{code}" is not valid. It must be an ISO 639-1, 639-2 or 639-3 code'
    if not re.fullmatch(r"cc-[a-z\d.-]+|unknown|mit", fields.get("license", "unknown")):
        yield '"license" must be one of [apache-2.0, mit, ...]'
    for result in (result for model in fields.get("model-index", ()) for result in model["results"]):
        if not re.fullmatch(r"(?:[\w-]+/)?[\w.-]+", result["dataset"]["type"], re.ASCII):
            yield '"dataset.type" fails to match the required pattern'


class Hub(BaseHTTPRequestHandler):
    """The server's `private` is None until the repository exists. `refusals` has a status for a part of a path."""

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        blobs = {name: hashlib.sha1(content).hexdigest() for name, content in hub.files.items()}
        if hub.private is None or "/me/x" not in path:
            self.answer(404, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"})
        elif found := re.search("/resolve/[^/]+/(.*)", path):
            if found[1] in hub.files:
                self.answer(200, hub.files[found[1]], {"ETag": f'"{blobs[found[1]]}"'})
            else:
                self.answer(404, {"error": "Entry not found"}, {"X-Error-Code": "EntryNotFound"})
        elif "/commits/" in path:
            commit = {
                "id": COMMIT,
                "authors": [],
                "date": "2026-01-01T00:00:00.000Z",
                "title": "",
                "message": "",
            }
            self.answer(200, [commit] * hub.commits)
        elif found := re.search("/tree/[^/]+/?(.*)", path):
            names = (name for name in hub.files if name.startswith(found[1]))
            self.answer(
                200, [{"type": "file", "path": n, "size": len(hub.files[n]), "oid": blobs[n]} for n in names]
            )
        else:
            siblings = [{"rfilename": name} for name in (".gitattributes", *hub.files)]
            self.answer(200, {"id": "me/x", "sha": COMMIT, "private": hub.private, "siblings": siblings})

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        hub.paths.append(self.path)
        if self.path == "/api/validate-yaml":
            errors = [{"message": fault} for fault in faults(json.loads(body)["content"])]
            self.answer(400 if errors else 200, {"errors": errors, "warnings": []})
        elif self.headers["Authorization"] != "Bearer may-write":
            self.answer(403, {"error": "read only"})
        elif status := next((status for part, status in hub.refusals.items() if part in self.path), None):
            self.answer(status, {"error": PAID if status == 402 else "not now"})
        elif self.path == "/api/repos/create" and hub.private is not None:
            self.answer(409, {"error": "exists"})
        elif self.path == "/api/repos/create":
            hub.created = json.loads(body)
            hub.private = hub.created.get("private") or hub.created.get("visibility") == "private"
            hub.files = {"README.md": b"---\nsdk: gradio\n---\n"} if hub.created.get("sdk") else {}
            self.answer(200, {"url": f"{hub.url}/me/x"})
        elif "/preupload/" in self.path:
            files = [
                {**file, "uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]
            ]
            self.answer(200, {"files": files})
        else:
            files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            hub.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
            hub.commits += 1
            self.answer(200, {"commitUrl": f"{hub.url}/me/x/commit/{COMMIT}", "commitOid": COMMIT})

    def answer(self, status, content, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body), "X-Repo-Commit": COMMIT}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.private, server.commits, server.paths, server.files, server.refusals = None, 1, [], {}, {}
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("HF_TOKEN", "may-write")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
