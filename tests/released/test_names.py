"""A config or script written for an earlier release finds the names and flags that it uses."""

import runpy
from pathlib import Path

HERE = Path(__file__).parent
SURFACE = runpy.run_path(str(HERE / "surface.py"))
# A recipe's steps and variables change with it, but for those that the docs' commands use.
RECIPE = ("spacy project run ", "python -m chemid_spacy.training ")
WORKFLOWS = "all quick paper experiments smoke get-assets"
VARIABLES = "data text gpu sources ctd encoder other_encoders ablation_steps stages"
DOCUMENTED = {
    *(f"spacy project run {name}" for name in WORKFLOWS.split()),
    *(f"spacy project run --vars.{name}" for name in VARIABLES.split()),
}
# CHANGELOG.md gives the upgrade step.
REMOVED = {f"spacy_readers chemid.Windows.v1 {name}" for name in ("lexicon_dropout", "scrambling")}


def test_factories_registry_names_config_keys_extensions_commands_and_flags_are_kept(release):
    released = (release / "settings.txt").read_text().splitlines()
    promised = {line for line in released if line in DOCUMENTED or not line.startswith(RECIPE)}
    assert promised - REMOVED - set(SURFACE["settings"](HERE.parents[1])) == set()
