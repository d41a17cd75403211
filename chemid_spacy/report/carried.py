"""The corrections that apply to a page's articles. The others stay out, since a page travels."""

from typing import Any

from spacy.tokens import Doc

from chemid_spacy.article.corrections.lines import Correction, parse_correction
from chemid_spacy.article.identifiers import as_kb_id
from chemid_spacy.pipes.corrections import REVIEW_KEY


class Carried:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._misfits: dict[int, str] = {}
        self._total: int | None = 0

    def noting(self, doc: Doc) -> Doc:
        if review := doc.user_data.get(REVIEW_KEY):
            # A Doc that an earlier release stored has neither numbers nor a total.
            numbers = review.get("numbers") or [0] * len(review["lines"])
            lines = zip(review["lines"], numbers, strict=True)
            self._numbers |= {source: number for (source, place), number in lines if place}
            self._misfits |= review.get("misfits", ())
            self._total = review.get("total")
        return doc

    @property
    def is_partial(self) -> bool:
        """Whether the files that the Docs were tagged with hold other lines too."""
        return self._total != len(self._numbers)

    @property
    def misfits(self) -> list[str]:
        """The article of each line that fits none of the texts with that id."""
        fitting = set(self._numbers.values())
        return [article for number, article in self._misfits.items() if number not in fitting]

    def lines(self) -> list[dict[str, Any]]:
        sources = sorted(self._numbers, key=self._numbers.__getitem__)
        return [_line(parse_correction(source, "")) for source in sources]


def _line(correction: Correction) -> dict[str, Any]:
    """As the page writes a line, with the defaults filled in and the ids in full."""
    return {
        "source": correction.source,
        "fingerprint": correction.fingerprint,
        "action": correction.action,
        "scope": correction.scope,
        "article": correction.article,
        "text": correction.text,
        "id": as_kb_id(correction.ids),
        "label": correction.label,
        "mentions": [[m.start, m.end, as_kb_id(m.ids), m.label] for m in correction.mentions],
    }
