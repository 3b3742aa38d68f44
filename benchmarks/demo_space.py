"""Check that the staged Space starts in a fresh virtual environment, outside the checkout.

python benchmarks/demo_space.py

It installs every dependency, which takes minutes and some GB. As on the Hub, the requirements are installed before the
other files are there. The Space then gets no corpus, cache or environment variable of this machine.
"""

import os
import shutil
import socket
import subprocess
import time
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from gradio_client import Client, handle_file

from dialect_norm import Normalizer
from dialect_norm.demo.examples import EXAMPLES
from dialect_norm.hub.space import APP, REQUIREMENTS, stage_space

PROJECT = Path(__file__).resolve().parents[1]


def check(client, folder, results):
    def ask(name, *given):
        answer = client.predict(*given, api_name=f"/{name}")
        if not answer:
            raise SystemExit(f"/{name} gave nothing.")
        return answer

    for language, examples in EXAMPLES.items():
        text = examples.dialect[0]
        if ask("normalize", language, text)["text"] != Normalizer.from_pretrained(language)(text).text:
            raise SystemExit(f"{language}: the Space's answer is not the checkout's.")
    if ask("results") != results:
        raise SystemExit("The Space's results are not the checkout's.")
    files = {"talk.txt": "mer händ", "eng-spa.tsv": "dog\tperro\n", "spa-fra.tsv": "perro\tchien\n"}
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
    talk, *dictionaries = (handle_file(folder / name) for name in files)
    ask("normalize_file", "gsw", talk)
    ask("review_file", "gsw", [talk])
    ask("correct", "gsw", "huus", {"0": "Heim"})
    ask("translate", "dog", "eng", "fra", dictionaries)
    for name in ("locate", "dialectalize", "word_map", "dictionary"):
        ask(name, "gsw", "nicht")
    for name in ("embeddings", "discovered", "topics"):
        ask(name, "gsw")
    ask("variants", "gsw", "ck")


def main():
    with TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as free:
        root, port = Path(scratch), free.getsockname()[1]
        space, home, python = root / "space", root / "home", root / "venv" / "bin" / "python"
        space.mkdir(), home.mkdir()
        sizes = {name: path.stat().st_size for name, path in stage_space(PROJECT / "space", space).items()}
        results = (PROJECT / "docs" / "results.md").read_text("utf-8")
        print(f"Staged, in bytes: {sizes}")
        venv.create(root / "venv", with_pip=True)
        shutil.copy(space / REQUIREMENTS, home)
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "--no-compile", "-r", REQUIREMENTS], cwd=home, check=True
        )
        free.close()
        bare = {"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(home), "GRADIO_SERVER_PORT": str(port)}
        start = time.perf_counter()
        with subprocess.Popen([python, APP], cwd=space, env=bare, stderr=subprocess.PIPE, text=True) as app:
            try:
                for line in app.stderr:
                    print(line, end="")
                    if line.startswith("The demo is at"):
                        break
                else:
                    raise SystemExit("The Space did not start.")
                print(f"It started in {time.perf_counter() - start:.0f} s.")
                url = f"http://127.0.0.1:{port}/"
                client = Client(
                    url,
                    token=False,
                    httpx_kwargs={"timeout": 120},
                    verbose=False,
                    analytics_enabled=False,
                    download_files=root / "got",
                )
                check(client, root, results)
                client.close()
            finally:
                app.terminate()
                print(app.stderr.read(), end="")
        if left := list(home.glob("dialect-norm-demo-*")):
            raise SystemExit(f"The uploads' folder is still there: {left}")
        print(f"Every endpoint answered, and it stopped with status {app.returncode} and left no upload.")


if __name__ == "__main__":
    main()
