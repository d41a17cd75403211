"""Time one contender in this process, and print the result. `speed.py` runs each in turn."""

import json
import os
import re
import resource
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

FIRST_TEXT = "Rats received curcumin (CUR) and fluoxitine."
Result = dict[str, Any]


def en_chemid(texts: list[str]) -> Result:
    nlp, load_seconds = _loaded(lambda spacy: spacy.load("en_chemid"))
    return {"load_seconds": load_seconds, "seconds": _seconds(nlp.pipe(texts))}


def command(texts: list[str]) -> Result:
    """`chemid tag` with its defaults, from JSON Lines to JSON Lines, with its imports and load."""
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "texts.jsonl"), Path(folder, "tagged.jsonl")
        records = ({"id": str(number), "text": text} for number, text in enumerate(texts))
        source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        sys.argv[1:] = ["tag", str(source), "-o", str(output)]
        start = perf_counter()
        with suppress(SystemExit):
            entry_points(group="console_scripts")["chemid"].load()()
        seconds = perf_counter() - start
        with output.open("rb") as lines:
            if (count := sum(1 for _ in lines)) != len(texts):
                sys.exit(f"chemid tag wrote {count} of {len(texts)} texts")
    return {"seconds": seconds}


def stages(texts: list[str]) -> Result:
    """On one thread, where no two stages overlap."""
    config = {"components.chem_ner.model.threads": 1}
    nlp, load_seconds = _loaded(lambda spacy: spacy.load("en_chemid", config=config))
    seconds: dict[str, float] = defaultdict(float)

    def timed(name: str, step: Callable[..., Any]) -> Callable[..., Any]:
        def run(*values: Any) -> Any:
            start = perf_counter()
            result = step(*values)
            seconds[name] += perf_counter() - start
            return result

        return run

    session = sys.modules["onnxruntime"].InferenceSession
    session.run = timed("encoder", session.run)
    steps = [timed(name, step) for name, step in [("tokenizer", nlp.make_doc), *nlp.pipeline]]
    start = perf_counter()
    for value in texts:
        for step in steps:
            value = step(value)
    total = perf_counter() - start
    seconds["chem_ner"] -= seconds["encoder"]
    shares = {name: round(100 * spent / total, 1) for name, spent in seconds.items()}
    return {"load_seconds": load_seconds, "seconds": total, "stage_percent": shares}


def network(texts: list[str]) -> Result:
    """The shipped graph alone, on the batches that the pipeline gives it."""
    nlp, load_seconds = _loaded(lambda spacy: spacy.load("en_chemid", enable="chem_ner"))
    from chemid_spacy.tagging.inputs.windows import Windows

    tagger = nlp.get_pipe("chem_ner")
    cutting, batches = (tagger.encoder.frame, tagger.window, tagger.stride), list[Any]()
    for text in texts:
        batches += Windows(tagger.encoder.encode(text).inputs, *cutting).batches(
            tagger.windows_per_batch
        )
    start = perf_counter()
    with tagger.model.shims[0].batch_per_thread() as run:
        _seconds(run(iter(batches)))
    return {"load_seconds": load_seconds, "seconds": perf_counter() - start}


def bert_base(texts: list[str]) -> Result:
    """Stock spacy-transformers with a linear BIO head, which costs the same trained or not."""

    def build(spacy: Any) -> Any:
        nlp = spacy.blank("en")
        nlp.add_pipe("transformer", config={"model": {"name": "google-bert/bert-base-cased"}})
        listener = {
            "@architectures": "spacy-transformers.TransformerListener.v1",
            "pooling": {"@layers": "reduce_mean.v1"},
        }
        head = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
        tagger = nlp.add_pipe("tagger", config={"model": head})
        for label in "BIO":
            tagger.add_label(label)
        nlp.initialize()
        return nlp

    nlp, load_seconds = _loaded(build)
    return {"load_seconds": load_seconds, "seconds": _seconds(nlp.pipe(texts, batch_size=1))}


def bert_base_onnx(texts: list[str], folder: str, kind: str) -> Result:
    """Word pieces and the network alone, in windows of 128 pieces with a stride of 96."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import numpy as np

    start = perf_counter()
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.enable_truncation(128, stride=128 - 2 - 96)
    session = onnxruntime.InferenceSession(f"{folder}/{kind}.onnx")

    def tag(text: str) -> None:
        encoding = tokenizer.encode(text)
        *full, last = (window.ids for window in (encoding, *encoding.overflowing))
        for batch in [*(full[first : first + 8] for first in range(0, len(full), 8)), [last]]:
            session.run(None, {"pieces": np.array(batch, dtype=np.int64)})

    tag(FIRST_TEXT)
    return {"load_seconds": perf_counter() - start, "seconds": _seconds(map(tag, texts))}


def cnn(texts: list[str]) -> Result:
    """The network of `cnn_peer.py`, untrained."""

    def build(spacy: Any) -> Any:
        tokenizer = {"@tokenizers": "chemid.Tokenizer.v1"}
        nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer}})
        nlp.add_pipe("ner").add_label("CHEMICAL")
        nlp.initialize()
        return nlp

    nlp, load_seconds = _loaded(build)
    return {"load_seconds": load_seconds, "seconds": _seconds(nlp.pipe(texts, batch_size=1))}


def streamed(texts: list[str], texts_per_pass: str) -> Result:
    """Later passes respell one word in twenty, so that new words keep coming."""
    nlp, load_seconds = _loaded(lambda spacy: spacy.load("en_chemid"))
    start = perf_counter()
    for number, text in enumerate(texts):
        suffix = "q" * (number // int(texts_per_pass))
        with nlp.memory_zone():
            nlp(re.sub(r"((?:\S+\s+){19}\w+)", rf"\1{suffix}", text))
    return {"load_seconds": load_seconds, "seconds": perf_counter() - start}


def _loaded(load: Callable[[Any], Any]) -> tuple[Any, float]:
    """The pipeline, and the time from after `import spacy` to its first result."""
    import spacy

    start = perf_counter()
    nlp = load(spacy)
    nlp(FIRST_TEXT)
    return nlp, perf_counter() - start


def _seconds(work: Iterator[object]) -> float:
    start = perf_counter()
    for _ in work:
        pass
    return perf_counter() - start


def _peak_bytes() -> int:
    """On Linux `ru_maxrss` starts at the size of the parent process."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def main(name: str, texts: str, *arguments: str) -> None:
    result = globals()[name](json.loads(Path(texts).read_text()), *arguments)
    result |= {"peak_mb": _peak_bytes() / 1e6, "imports_torch": "torch" in sys.modules}
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
