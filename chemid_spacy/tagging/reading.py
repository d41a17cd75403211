"""From the network's probabilities to the mentions of a text."""

from dataclasses import dataclass
from functools import cached_property

from chemid_spacy.lexicon.senses import Senses
from chemid_spacy.tagging.bio import OUTSIDE, TaggedSpan, decode
from chemid_spacy.tagging.heads import NLM_CHEM, chemical_tags, gene_chances
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.retyping import Retyping
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.judge.decision import ACCEPTED, accepted, weighed
from chemid_spacy.tagging.judge.edges import mended
from chemid_spacy.tagging.judge.model import Case, Judge
from chemid_spacy.tagging.judge.proposals import Place, listed_names, proposals, systematic_names
from chemid_spacy.tagging.judge.senses import sense_odds
from chemid_spacy.tagging.repair import repaired
from chemid_spacy.tagging.stored.pooling import pooled


@dataclass(frozen=True)
class Reading:
    """A retyped text, each word's row, and its probabilities by head and tag."""

    view: Retyping
    rows: Rows
    probabilities: Floats
    senses: Senses | None = None

    @cached_property
    def proposals(self) -> dict[Place, float]:
        return proposals(self.view, self.rows, gene_chances(self.probabilities))

    @cached_property
    def case(self) -> Case:
        analysis, chances = self.view.analysis, 1 - chemical_tags(self.probabilities)[:, OUTSIDE]
        proposed = [*self.proposals, *listed_names(analysis.words, self.rows, chances)]
        return Case.of(analysis, self.rows, self.probabilities, proposed)

    def _judged(self, judge: Judge) -> list[TaggedSpan]:
        """Every candidate with its chance, in the retyped text."""
        weights = systematic_names(self.case.candidates) | self.proposals
        return self._weighed(judge.rated(self.case), weights)

    def _weighed(self, rated: list[TaggedSpan], proposed: dict[Place, float]) -> list[TaggedSpan]:
        analysis = self.view.analysis
        odds = sense_odds(self.senses, analysis, rated) if self.senses else {}
        return weighed(analysis, self.rows, rated, proposed, odds)

    def spans(self, judge: Judge | None, pooling: bool = True) -> list[TaggedSpan]:
        """The mentions, in the text as it was typed. Without `pooling` no judge is asked."""
        if not len(self.view.analysis.words):
            return []
        if pooling and judge:
            return self._mentions(self._judged(judge))
        return self.by_head(NLM_CHEM, pooling)

    def by_head(self, head: int, pooling: bool = False) -> list[TaggedSpan]:
        """The mentions by one head of the network, with no judge."""
        analysis, has_heads = self.view.analysis, self.probabilities.ndim == 3
        tags = chemical_tags(self.probabilities, head) if has_heads else self.probabilities
        spans = repaired(analysis.text, decode(analysis.words, tags))
        if pooling and not has_heads:
            spans = pooled(analysis.words, tags, spans, analysis.definitions)
        # These are the network's likeliest reading, so only an objection removes one.
        spans = [span._replace(confidence=max(span.confidence, ACCEPTED)) for span in spans]
        return self._mentions(self._weighed(spans, self.proposals))

    def _mentions(self, spans: list[TaggedSpan]) -> list[TaggedSpan]:
        chosen = accepted(self.view.analysis.text, spans)
        return list(self.view.placed(mended(self.view, self.rows, chosen)))
