"""Time `chemid serve` under 16 clients against `chemid tag`, and watch its memory. Needs Linux."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from queue import SimpleQueue
from statistics import median, quantiles
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from time import perf_counter

from chemid_spacy.formats.inputs import find_sources, read_articles
from chemid_spacy.tagging.networks.cores import usable_cores

CHEMID = [sys.executable, "-c", "from chemid_spacy.cli.main import main; main()"]
RESULTS = Path(__file__).with_name("results") / "serve.json"
CLIENTS = 16


def with_new_words(texts: list[str]) -> Iterator[str]:
    """Each with a word and a chemical's name that no text has had."""
    chance = random.Random(0)
    for text in cycle(texts):
        word, stem = ("".join(chance.choices(ascii_lowercase, k=8)) for _ in range(2))
        yield f"{text} The {word} rats received 2-{stem}benzoic acid."


def command_seconds(texts: list[str], workers: int) -> float:
    """Without the start, which a run on one text shows."""

    def run(chosen: list[str]) -> float:
        with TemporaryDirectory() as folder:
            lines = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(chosen))
            (path := Path(folder, "in.jsonl")).write_text("".join(lines))
            start, options = perf_counter(), f"--to jsonl --workers {workers}".split()
            subprocess.run([*CHEMID, "tag", str(path), *options], check=True, capture_output=True)
            return perf_counter() - start

    start_seconds = min(run(texts[:1]) for _ in range(2))
    return run(texts) - start_seconds


def send(port: int, texts: list[str]) -> tuple[float, list[float], int]:
    """The seconds for all, the milliseconds for each, and the number of errors."""
    connections = SimpleQueue[HTTPConnection]()
    for _ in range(CLIENTS):
        connections.put(HTTPConnection("127.0.0.1", port))

    def ask(text: str) -> tuple[float, bool]:
        connection, start = connections.get(), perf_counter()
        connection.request("POST", "/tag", json.dumps({"text": text}).encode())
        reply = json.load(connection.getresponse())
        connections.put(connection)
        is_right = [article["text"] for article in reply.get("articles", ())] == [text]
        return 1000 * (perf_counter() - start), is_right

    start = perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        latencies, verdicts = zip(*clients.map(ask, texts), strict=True)
    return perf_counter() - start, [*latencies], verdicts.count(False)


def megabytes(process: int) -> float:
    """Of the process and all below it, with shared pages counted once."""
    own = int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    lists = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return own * 1024 / 1e6 + sum(map(megabytes, children))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, nargs="+", help="files that chemid tag reads")
    parser.add_argument("--requests", type=int, default=10_000, help="the first tenth is timed")
    parser.add_argument("--workers", type=int, default=min(usable_cores(), 4), help="for both")
    parser.add_argument("--output", type=Path, default=RESULTS)
    options = parser.parse_args()
    sources = find_sources(options.abstracts, print)
    abstracts = [article.text for source in sources for article in read_articles(source, print)]
    texts = [*islice(with_new_words(abstracts), options.requests)]
    first, rest = texts[: len(texts) // 10], texts[len(texts) // 10 :]

    tagging = command_seconds(first, options.workers)
    line = [*CHEMID, "serve", "--port", "0", "--workers", str(options.workers)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline() if server.stderr else ""
            if not (address := re.search(r"127\.0\.0\.1:(\d+)", said)):
                sys.exit(f"chemid serve did not start: {said}")
            serving, latencies, errors = send(int(address[1]), first)
            early = megabytes(server.pid)
            _, later_latencies, later_errors = send(int(address[1]), rest)
            late = megabytes(server.pid)
        finally:
            server.terminate()
    latencies += later_latencies
    report = {
        "workers": options.workers,
        "clients": CLIENTS,
        "timed_requests": len(first),
        "requests": len(texts),
        "errors": errors + later_errors,
        "command_per_second": len(first) / tagging,
        "server_per_second": len(first) / serving,
        "percent_of_command": 100 * tagging / serving,
        "median_ms": median(latencies),
        "p99_ms": quantiles(latencies, n=100)[-1],
        "early_mb": early,
        "late_mb": late,
    }
    rounded = {key: round(value, 1) for key, value in report.items()}
    options.output.write_text(json.dumps(rounded, indent=2) + "\n")
    print(options.output.read_text())


if __name__ == "__main__":
    main()
