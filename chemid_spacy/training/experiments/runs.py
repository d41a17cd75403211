"""The ablation runs: what sets each apart, and which of them make an ensemble."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import srsly

RUN_FILE, INDEX_FILE, PIPELINE = "run.json", "runs.json", "pipeline"


@dataclass(frozen=True)
class Run:
    """It takes `steps` on `source`, if it has one, and as many on NLM-Chem."""

    encoder: str
    steps: int
    seed: int = 0
    source: str = ""
    reads_features: bool = True
    stage: str = ""

    @property
    def name(self) -> str:
        parts = (
            re.sub(r"[^\w.-]+", "-", self.encoder).strip(".-"),
            self.source,
            "" if self.reads_features else "linear",
            f"seed-{self.seed}" if self.seed else "",
        )
        return "_".join(filter(None, parts))

    @classmethod
    def from_disk(cls, folder: Path) -> "Run":
        return cls(**srsly.read_json(folder / RUN_FILE))


class Members(StrEnum):
    FINE_TUNE_ONLY = "fine-tune-only"
    TRANSFER_ONLY = "transfer-only"
    BOTH = "both"


def read_runs(ablations: Path) -> list[Run]:
    """The runs that `ablate` last planned and has finished. The first is the standard one."""
    index = ablations / INDEX_FILE
    names = srsly.read_json(index) if index.exists() else []
    if not names:
        raise SystemExit(f"{ablations} holds no trained taggers: run the `ablate` step first")
    return [Run.from_disk(ablations / name) for name in names]


def ensemble_members(runs: list[Run], members: Members) -> list[Run]:
    """Fine-tuned members differ from the standard run by their seed, the others by their source."""
    alike = [run for run in runs if replace(run, seed=0, source="") == runs[0]]
    if members == Members.BOTH:
        return alike
    return [run for run in alike if bool(run.source) == (members == Members.TRANSFER_ONLY)]
