"""Time `chemid tag`, and en_chemid against its peers, each in a process of its own.

Run it from the checkout, with the train extra, after the workflow's `get-assets` step.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any

from bert_peer import export_bert

from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.tagging.networks.cores import usable_cores
from chemid_spacy.training.data import corpora

BERT = Path("training/bert-onnx")
CONTENDERS = Path(__file__).with_name("contenders.py")
RESULTS = Path(__file__).with_name("results") / "speed"
REPEATS, SCALE = 3, 10
Result = dict[str, Any]


def run(
    python: str, name: str, texts: list[str], *arguments: object, is_isolated: bool = False
) -> Result:
    """An isolated interpreter ignores PYTHONPATH, which may name this checkout."""
    print(f"{name}: {len(texts)} texts", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "texts.json"
        file.write_text(json.dumps(texts))
        command = list(map(str, (python, CONTENDERS, name, file, *arguments)))
        environment = os.environ | ({"PYTHONPATH": ""} if is_isolated else {})
        result = json.loads(subprocess.check_output(command, env=environment))
    speed = sum(len(text.split()) for text in texts) / result["seconds"]
    return {"texts": len(texts), **result, "words_per_second": speed}


def typical(results: Sequence[Result]) -> Result:
    """The run of median duration, with the median load time."""
    result = sorted(results, key=lambda result: result["seconds"])[len(results) // 2]
    return result | {"load_seconds": median(result["load_seconds"] for result in results)}


def of_command(python: str, baseline: str | None, texts: list[str]) -> Result:
    """The quicker of two runs, which take turns with the baseline's."""
    pythons = {"en_chemid": python} | ({"baseline": baseline} if baseline else {})
    turns = [
        {
            key: run(each, "command", texts, is_isolated=key == "baseline")
            for key, each in pythons.items()
        }
        for _ in range(2)
    ]
    best = {key: min((turn[key] for turn in turns), key=itemgetter("seconds")) for key in pythons}
    if len({result["imports_torch"] for result in best.values()}) > 1:
        sys.exit("Only one of --python and --baseline has torch, which adds to its time and memory")
    if baseline:
        best["en_chemid"]["times_baseline"] = (
            best["baseline"]["seconds"] / best["en_chemid"]["seconds"]
        )
    return best


def against_peers(python: str, texts: list[str]) -> Result:
    quick = ("en_chemid", "network", "cnn")
    # They take turns, so that a change in the machine's load meets them all.
    turns = [{key: run(python, key, texts) for key in quick} for _ in range(REPEATS)]
    peers = {key: typical([turn[key] for turn in turns]) for key in quick}
    export_bert(BERT)
    for kind in ("int8", "float32"):
        peers[f"bert_base_onnx_{kind}"] = run(python, "bert_base_onnx", texts, BERT, kind)
    peers["bert_base"] = run(sys.executable, "bert_base", texts)
    for base in [key for key in peers if key.startswith("bert_base")]:
        for result in peers.values():
            result[f"times_{base}"] = peers[base]["seconds"] / result["seconds"]
    return {"articles": len(texts), "words": sum(len(text.split()) for text in texts), **peers}


def scaling(python: str, texts: list[str], streamed: list[str]) -> Result:
    one_thread = run(python, "stages", texts)
    one_thread["core_hours_per_million"] = one_thread["seconds"] / len(texts) * 1e6 / 3600
    return {
        "one_thread": one_thread,
        "ten_articles_apart": run(python, "en_chemid", texts[:SCALE]),
        "ten_articles_joined": run(python, "en_chemid", ["\n\n".join(texts[:SCALE])]),
        "one_pass": run(python, "streamed", streamed, len(streamed)),
        "ten_passes": run(python, "streamed", streamed * SCALE, len(streamed)),
    }


def cpu_name() -> str:
    """With its widest vectors, since a virtual machine may give several CPUs one name."""
    info = path.read_text() if (path := Path("/proc/cpuinfo")).exists() else ""
    model = re.search(r"model name\s*: (.*)", info)
    name = re.sub(r"\((R|TM)\)", "", model[1]) if model else platform.processor()
    vectors = "AVX-512" if "avx512f" in info else "AVX2" if "avx2" in info else ""
    return f"{name or platform.machine()} {vectors}".strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=3, help="how many the peers are timed on")
    parser.add_argument(
        "--python",
        default=sys.executable,
        help="an interpreter with en_chemid and no torch, which thinc would otherwise import",
    )
    parser.add_argument("--baseline", help="such an interpreter with another version, to compare")
    parser.add_argument("--long", action="store_true", help="stream every article, not five")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--output", type=Path, help="default: this CPU's file in results/speed")
    options = parser.parse_args()
    texts = [a.text for a in read_annotated_bioc(options.assets / corpora.NLM_CHEM_TEST)]
    parts = (corpora.read_bc5cdr(options.assets, part) for part in ("Development", "Test"))
    abstracts = [article.text for part in parts for article in part]

    report: Result = {"cpu": cpu_name(), "cores": usable_cores(), "version": version("en_chemid")}
    report["command"] = {
        name: of_command(options.python, options.baseline, each)
        for name, each in (("full_texts", texts), ("abstracts", abstracts))
    }
    report["peers"] = against_peers(options.python, texts[: options.articles])
    streamed = texts if options.long else texts[:5]
    report["scaling"] = scaling(options.python, texts, streamed)

    rounded = json.loads(json.dumps(report), parse_float=lambda number: round(float(number), 2))
    output = options.output or RESULTS / (re.sub(r"\W+", "-", cpu_name().lower()) + ".json")
    output.write_text(json.dumps(rounded, indent=2) + "\n")
    print(f"{output.read_text()}Wrote {output}. benchmarks/figures.py brings it into the docs.")


if __name__ == "__main__":
    main()
