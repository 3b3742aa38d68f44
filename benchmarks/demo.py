"""The demo's speed once it is warm, and twenty visitors at once, all on loopback.

python benchmarks/demo.py

A time is that of the page's own request, through Gradio's queue until the HTML is back. Every request is a new one,
so no drawing comes from a cache.
"""

import json
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Barrier

import requests
from gradio_client import Client, handle_file

from dialect_norm import Normalizer
from dialect_norm.demo.memory import IDLE_SECONDS
from dialect_norm.demo.server import running, warm_up
from dialect_norm.demo.tabs.translation import Translations
from dialect_norm.demo.variety import bundled_varieties
from dialect_norm.generation import Dialectalizer

VISITORS, ROUNDS = 20, 3


def page_events(url):
    """The numbers of the page's events by the pane that they draw first, in the order of the tab's file."""
    config, events = requests.get(f"{url}config").json(), defaultdict(list)
    panes = {
        part["id"]: part["props"].get("elem_id") for part in config["components"] if part["type"] == "html"
    }
    for event in config["dependencies"]:
        if event["outputs"] and event["outputs"][0] in panes:
            events[panes[event["outputs"][0]]].append(event["id"])
    return events


def timed(session, url, event, data):
    """Wall and CPU milliseconds. The latter are the server's and this client's together.

    The page's last input is its record of the others.
    """
    wall, cpu = time.perf_counter(), time.process_time()
    session.post(
        f"{url}gradio_api/queue/join",
        json={"fn_index": event, "data": [*data, "{}"], "session_hash": "timed"},
    )
    with session.get(f"{url}gradio_api/queue/data?session_hash=timed", stream=True) as stream:
        for line in stream.iter_lines(chunk_size=None):
            if b'"process_completed"' in line:
                spent = 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)
                output = json.loads(line.removeprefix(b"data:"))["output"]["data"]
    if "dn-fault" in output[0]:
        raise SystemExit(f"{data}: {output[0]}")
    return spent


def requests_of(examples, events):
    variants, discovered, topics = events["feature-table"]
    return {
        "Normalize a sentence": (*events["standard-words"], [[text, "", "{}"] for text in examples.dialect]),
        "A sentence to dialect": (
            *events["dialect-words"],
            [[examples.standard[1], p] for p in examples.places],
        ),
        "Map of likeness": (*events["likeness-map"], [[text] for text in examples.dialect]),
        "Map of a feature": (variants, [[feature] for feature in examples.features]),
        "Map of a discovered feature": (discovered, [[rank] for rank in (2, 3, 4)]),
        "Map of topics": (topics, [[3, "words"], [10, "words"], [6, "3-grams"]]),
        "Map of a generated word": (*events["word-map"], [[word] for word in examples.words[1:]]),
        "Dictionary entry with its map": (*events["entry"], [[word] for word in examples.words[1:]]),
        "Scatter plot and dendrogram": (
            *events["points"],
            [
                ["model", "pca", "cluster", 3],
                ["counts", "tsne", "cluster", 10],
                ["model", "mds", "position", 4],
            ],
        ),
    }


def latencies(url, varieties):
    events, times, session = page_events(url), defaultdict(list), requests.Session()
    for language, variety in varieties.items():
        for name, (event, inputs) in requests_of(variety.examples, events).items():
            times[name] += [timed(session, url, event, [language, *given]) for given in inputs]
    print(
        "| Action | Requests | Median, ms | Slowest, ms | Median CPU, ms | Most CPU, ms |\n|---|---|---|---|---|---|"
    )
    for name, spent in times.items():
        figures = (f"{pick(column):.0f}" for column in zip(*spent, strict=True) for pick in (median, max))
        print(f"| {name} | {len(spent)} | {' | '.join(figures)} |")


def client_of(url, folder):
    return Client(
        url,
        token=False,
        httpx_kwargs={"timeout": 120},
        verbose=False,
        analytics_enabled=False,
        download_files=folder / "got",
    )


def other_uses(url, varieties, folder):
    """What the timed requests leave out: a transcript with its review, the results, and the script for charts."""
    requests.get(f"{url}figures/vega.js").raise_for_status()
    client = client_of(url, folder)
    for language, variety in varieties.items():
        (file := folder / f"{language}.txt").write_text("\n".join(variety.examples.dialect), "utf-8")
        client.predict(language, [handle_file(file)], {}, api_name="/review_file")
    client.predict(api_name="/results")
    client.close()


def crowd(url, varieties, folder):
    """Each visitor has texts and a file of their own. The right answers are the library's, asked alone."""
    models = {
        name: (Normalizer.from_pretrained(name), Dialectalizer.from_pretrained(name)) for name in varieties
    }
    gate, tasks = Barrier(VISITORS), []
    for number in range(VISITORS):
        language = list(varieties)[number % len(varieties)]
        examples, (normalizer, dialectalizer), task = varieties[language].examples, models[language], []
        for turn in range(ROUNDS):
            text = f"{examples.dialect[(number + turn) % len(examples.dialect)]} {number} {turn}"
            standard, place = f"{examples.standard[0]} {number}", examples.places[(number // 4 + turn) % 5]
            task.append(("/normalize", [language, text], normalizer(text).text))
            task.append(("/dialectalize", [language, standard, place], dialectalizer(standard, place).text))
        (folder / str(number)).mkdir()
        (file := folder / str(number) / "talk.txt").write_text(text, "utf-8")
        tasks.append([*task, ("/normalize_file", [language, handle_file(file)], normalizer(text).text)])

    def visit(task):
        client = client_of(url, folder)
        gate.wait()
        outcomes = []
        for name, given, expected in task:
            start, answer = time.perf_counter(), client.predict(*given, api_name=name)
            text = Path(answer[0][0]).read_text("utf-8") if name == "/normalize_file" else answer["text"]
            outcomes.append((text == expected, time.perf_counter() - start))
        client.close()
        return outcomes

    with ThreadPoolExecutor(VISITORS) as pool:
        right, waits = zip(
            *(outcome for visitor in pool.map(visit, tasks) for outcome in visitor), strict=True
        )
    print(
        f"\n{VISITORS} visitors at once: {sum(right)} of {len(right)} answers right. "
        f"The median wait is {median(waits):.1f} s, and the longest {max(waits):.1f} s."
    )
    return all(right)


def memory(field):
    """In GB, as Linux tells it, with the pages of shared libraries."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e9


def main():
    varieties = bundled_varieties()
    with running(varieties, Translations()) as server, TemporaryDirectory() as folder:
        started = time.process_time()
        warm_up(list(varieties.values()))
        held, peak = (memory(field) for field in ("VmRSS", "VmHWM"))
        warming = time.process_time() - started
        print(f"CPU seconds to start: {started:.1f}, and to warm up: {warming:.1f}.")
        print(f"It then holds {held:.2f} GB, and held {peak:.2f} GB at most.\n")
        latencies(server.url, varieties)
        other_uses(server.url, varieties, Path(folder))
        busy = memory("VmRSS")
        time.sleep(2 * IDLE_SECONDS + 1)
        print(
            f"\nAfter every tab in every language, it holds {busy:.2f} GB, and {memory('VmRSS'):.2f} GB once idle. "
            f"It held {memory('VmHWM'):.2f} GB at most."
        )
        if not crowd(server.url, varieties, Path(folder)):
            raise SystemExit("Some visitor got a wrong answer.")


if __name__ == "__main__":
    main()
