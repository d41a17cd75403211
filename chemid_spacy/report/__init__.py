"""A self-contained HTML page for reading and correcting tagged articles."""

from chemid_spacy.report.page import write_html

__all__ = ["write_html"]
