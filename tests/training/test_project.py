import shlex
from pathlib import Path

import pytest
import srsly
from spacy.util import load_config
from weasel.util import load_project_config

from chemid_spacy.training.__main__ import STEPS, unquoted

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path):
    """With a space in each path that a user may set."""
    recipe = srsly.read_yaml(ROOT / "project.yml")
    for name in ("data", "ctd", "text", "encoder", "other_encoders", "paper_encoder"):
        recipe["vars"][name] = f"C:/My files/{name}"
    srsly.write_yaml(tmp_path / "project.yml", recipe)
    return load_project_config(tmp_path)


def test_every_command_gets_the_same_arguments_on_windows(project):
    for line in (line for command in project["commands"] for line in command["script"]):
        arguments, on_windows = shlex.split(line), shlex.split(line, posix=False)
        if arguments[2] == "chemid_spacy.training":
            assert arguments[3] in STEPS
            on_windows = unquoted(on_windows)
        assert on_windows == arguments


@pytest.mark.parametrize("workflow", ["quick", "paper"])
def test_a_trial_leaves_the_shipped_model_and_its_results_alone(project, workflow):
    for command in project["commands"]:
        if command["name"] in project["workflows"][workflow]:
            paths = [*command["outputs"], *shlex.split(" ".join(command["script"]))]
            assert not [path for path in paths if path.startswith(("en_chemid", "benchmarks"))]


@pytest.mark.parametrize("stage", [*ROOT.glob("configs/stages/*.yml")], ids=lambda path: path.stem)
def test_a_stage_sets_only_keys_that_its_config_has(stage):
    config = load_config(ROOT / "configs/tagger.cfg")
    for key in srsly.read_yaml(stage):
        *sections, name = key.split(".")
        section = config
        for each in sections:
            section = section[each]
        assert name in section
