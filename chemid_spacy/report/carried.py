"""The corrections that the Docs were tagged with, which the page's next file must hold too."""

from typing import Any

from spacy.tokens import Doc

from chemid_spacy.article.corrections.lines import Correction, parse_correction
from chemid_spacy.article.identifiers import as_kb_id
from chemid_spacy.formats.folders import logger
from chemid_spacy.pipes.corrections import REVIEW_KEY, corrector_behind


class Carried:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._sources: dict[str, None] = {}
        self._keys: set[str] = set()

    def noting(self, doc: Doc) -> Doc:
        if review := doc.user_data.get(REVIEW_KEY):
            if review["key"] not in self._keys:
                self._keys.add(review["key"])
                self._note_whole_file(doc)
            self._sources |= {source: None for source, _ in review["lines"]}
        return doc

    def lines(self) -> list[dict[str, Any]]:
        return [_line(parse_correction(source, "")) for source in self._sources]

    def _note_whole_file(self, doc: Doc) -> None:
        if corrector := corrector_behind(doc):
            self._sources |= {correction.source: None for correction in corrector.corrections}
            self.names |= corrector.names
        else:
            logger.warning(
                "the pipeline that corrected these articles is not loaded, so the page holds only "
                "their own corrections: keep the earlier file beside the one that it saves"
            )


def _line(correction: Correction) -> dict[str, Any]:
    """As the page writes a line, with the defaults filled in and the ids in full."""
    return {
        "source": correction.source,
        "action": correction.action,
        "scope": correction.scope,
        "article": correction.article,
        "text": correction.text,
        "id": as_kb_id(correction.ids),
        "label": correction.label,
        "mentions": [[m.start, m.end, as_kb_id(m.ids), m.label] for m in correction.mentions],
    }
