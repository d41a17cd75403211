"""The `chemid` command. Its modules import spaCy late, so that `--help` answers at once."""
