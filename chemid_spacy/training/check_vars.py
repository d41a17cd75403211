"""Say so when a variable that is set has no effect on the recurrent tagger."""

import sys

# As in project.yml, which a user may have edited.
TRANSFORMER_DEFAULTS = {
    "encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "ctd": "",
    "pretrain_steps": "2940",
    "teacher_steps": "1520",
    "finetune_steps": "3600",
    "finish_steps": "2400",
}


def check_vars(settings: list[str]) -> None:
    """Warn of each of the SETTINGS, given as NAME=VALUE, that is not the default."""
    for name, _, value in (setting.partition("=") for setting in settings):
        if value != TRANSFORMER_DEFAULTS[name]:
            print(
                f"Warning: this workflow does not read `{name}`. "
                "`spacy project run transformer` does.",
                file=sys.stderr,
            )
