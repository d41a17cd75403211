"""Record how a model was made, for its metadata."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import srsly

_LOG = Path("training/steps.jsonl")
_PROJECT_FOLDERS = ("assets", "benchmarks", "configs", "corpus", "en_chemid", "training")


def log_step(step: str, arguments: list[str], seconds: float) -> None:
    """Only in a project's folder. Paths outside it are the user's own, and are left out."""
    if Path("project.yml").exists():
        shown = [
            each
            for each in arguments
            if each.partition("/")[0] in _PROJECT_FOLDERS or each.isalnum() or each == "--steps"
        ]
        line = {"step": " ".join([step, *shown]), "commit": _commit(), "seconds": round(seconds)}
        _LOG.parent.mkdir(exist_ok=True)
        with _LOG.open("a", encoding="utf-8") as file:
            print(json.dumps(line), file=file)


def training_record(configs: Path) -> dict[str, Any]:
    """The tagger's config and stages, and the last run of each step so far."""
    lines: Any = srsly.read_jsonl(_LOG) if _LOG.exists() else ()
    steps = {tuple(line["step"].split()[:2]): line for line in lines}
    stages = {path.stem: srsly.read_yaml(path) for path in sorted(configs.glob("stages/*.yml"))}
    config = (configs / "tagger.cfg").read_text(encoding="utf-8")
    return {"config": config, "stages": stages, "steps": list(steps.values())}


def _commit() -> str | None:
    if not (shutil.which("git") and Path(".git").exists()):
        return None
    found = subprocess.run(["git", "rev-parse", "--short", "HEAD"], capture_output=True, text=True)
    return found.stdout.strip() or None
