"""Start several Ray nodes on loopback, measure the driver's CPU time, and kill a node in a run.

The corpus is copies of the given files. The workers run a rule for each name that en_chemid finds
in them, so that the driver meets results of the real size in a fraction of the time.
"""

import argparse
import json
import os
import pickle
import shutil
import time
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import spacy

from chemid_spacy import read
from chemid_spacy.batch.progress import Progress, load_progress
from chemid_spacy.batch.ray_session import ray_session
from chemid_spacy.cli.main import app
from chemid_spacy.formats.inputs import find_sources, read_records

RESULTS = Path(__file__).with_name("results") / "ray.json"
NODES, READINGS = 2, 20


def save_stand_in(files: list[Path], folder: Path) -> float:
    """Returns the CPU seconds that the real pipeline takes for an article, on one thread."""
    nlp = spacy.load("en_chemid", config={"components.chem_ner.model.threads": 1})
    nlp("zinc")
    start = time.process_time()
    docs = [*nlp.pipe(read(files, nlp))]
    seconds = (time.process_time() - start) / len(docs)
    rules = spacy.blank("en", config={"nlp": {"tokenizer": nlp.config["nlp"]["tokenizer"]}})
    ruler: Any = rules.add_pipe("entity_ruler")
    names = {entity.text for doc in docs for entity in doc.ents}
    ruler.add_patterns([{"label": "CHEMICAL", "pattern": name} for name in sorted(names)])
    linker: Any = rules.add_pipe("attribute_ruler")
    linker.add([[{"ENT_IOB": "B"}]], {"ENT_KB_ID": "MESH:D015032"})
    rules.to_disk(folder)
    return seconds


def reading_seconds(files: list[Path]) -> float:
    """What the task that reads for all workers, on the driver's node, spends on an article."""
    start, sources = time.process_time(), find_sources(files, print) * READINGS
    sent = [len(pickle.dumps(r)) for source in sources for r in read_records(source, None, None)]
    return (time.process_time() - start) / len(sent)


def drive(arguments: list[str], workers_write: bool = True) -> dict[str, float]:
    """Run the command. Its clocks count from the first shard to the last, without the start."""
    marks, save = [], Progress.save

    def noting(progress: Progress, path: Path) -> None:
        save(progress, path)
        if progress.shards and not progress.complete:
            marks.append((progress.articles, time.thread_time(), time.process_time(), time.time()))

    if not workers_write:
        mock.patch("chemid_spacy.batch.ray_data.portions_after", return_value=[]).start()
    with mock.patch.object(Progress, "save", noting):
        if status := app(["tag", *arguments], standalone_mode=False):
            raise RuntimeError(f"chemid tag ended with status {status}")
    articles, own, process, wall = (b - a for a, b in zip(marks[0], marks[-1], strict=True))
    return {
        "own_ms": 1000 * own / articles,
        "ray_threads_ms": 1000 * (process - own) / articles,
        "ray_threads_percent": 100 * (process - own) / wall,
    }


def in_new_process(*arguments: Any) -> Future[dict[str, float]]:
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    future = pool.submit(drive, *arguments)
    pool.shutdown(wait=False)
    return future


def add_node(address: str) -> Any:
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    settings = RayParams(
        gcs_address=address,
        node_ip_address="127.0.0.1",
        num_cpus=1,
        num_gpus=0,
        resources={"TPU": 0},
        object_store_memory=200_000_000,
        node_manager_port=0,
        min_worker_port=0,
        max_worker_port=0,
        dashboard_agent_listen_port=0,
    )
    return Node(settings, head=False)


def kill(node: Any) -> None:
    """Its raylet, agents and workers, all at once and with no warning."""
    import psutil

    tops = [psutil.Process(process.pid) for _, process in node.live_processes()]
    for process in [each for top in tops for each in (top, *top.children(recursive=True))]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def articles_in(folder: Path) -> bytes:
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


def measure(files: list[Path], copies: int, shard_size: int, folder: Path) -> dict[str, Any]:
    (corpus := folder / "in").mkdir()
    for number in range(copies):
        file = files[number % len(files)]
        shutil.copy(file, corpus / f"{number:06}-{file.name}")
    worker_ms = 1000 * save_stand_in(files, folder / "model")
    tag = [str(corpus), "--model", str(folder / "model"), "--shard-size", str(shard_size), "-o"]
    in_new_process([*tag, str(folder / "alone")]).result()
    report: dict[str, Any] = {"worker_ms": worker_ms}
    with ray_session(None, 0) as context:
        import ray

        address = context.address_info["gcs_address"]
        nodes = [add_node(address) for _ in range(NODES)]
        tag = ["--ray-address", address, *tag]
        for name, workers_write in (("driver_writes", False), ("workers_write", True)):
            costs = report[name] = in_new_process(
                [*tag, str(folder / name)], workers_write
            ).result()
            costs["reader_ms"] = 0 if workers_write else 1000 * reading_seconds(files)
            costs["total_ms"] = costs["own_ms"] + costs["ray_threads_ms"] + costs["reader_ms"]
            costs["workers_kept_busy"] = worker_ms / costs["total_ms"]

        run, progress = (
            in_new_process([*tag, str(folder / "killed")]),
            folder / "killed/_chemid.json",
        )
        while not (run.done() or (progress.exists() and load_progress(progress).shards)):
            time.sleep(0.1)
        report["articles_before_kill"] = load_progress(progress).articles
        kill(nodes[0])
        run.result()
        report["dead_nodes"] = sum(not node["Alive"] for node in ray.nodes())
        kill(nodes[1])
    for name in ("driver_writes", "workers_write", "killed"):
        if articles_in(folder / name) != articles_in(folder / "alone"):
            raise SystemExit(f"the articles of the run {name} are not those of one process")
    fall = report["driver_writes"]["total_ms"] / report["workers_write"]["total_ms"]
    articles = load_progress(progress).articles
    return {"articles": articles, "shard_size": shard_size, "times_less": fall, **report}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="a few articles, such as PMC's XML")
    parser.add_argument("--copies", type=int, default=1600, help="how many files the corpus has")
    parser.add_argument("--shard-size", type=int, default=100)
    parser.add_argument("--output", type=Path, default=RESULTS)
    options = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["RAY_TMPDIR"] = folder
        report = measure(options.files, options.copies, options.shard_size, Path(folder))
    rounded = json.loads(json.dumps(report), parse_float=lambda number: round(float(number), 3))
    options.output.write_text(json.dumps(rounded, indent=2) + "\n")
    print(options.output.read_text())


if __name__ == "__main__":
    main()
