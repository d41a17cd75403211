"""Cut an article into short texts, since users tag sentences and paragraphs too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from chemid_spacy.article.model import Article
from chemid_spacy.text.sentences import sentence_starts

_PARAGRAPH_END = re.compile(r"\n\s*\n")
_SHARE_IN_SENTENCES = 0.4


def excerpts(article: Article, random: Random) -> Iterator[Article]:
    """Its paragraphs, some of them sentence by sentence. No mention is cut."""
    text = article.text
    cuts = [0, *(found.end() for found in _PARAGRAPH_END.finditer(text)), len(text)]
    for start, end in list(pairwise(cuts)):
        if random.random() < _SHARE_IN_SENTENCES:
            cuts += (start + place for place in sentence_starts(text[start:end]))
    inside = {place for m in article.mentions for place in range(m.start + 1, m.end)}
    for start, end in pairwise(sorted(set(cuts) - inside)):
        mentions = (
            replace(mention, start=mention.start - start, end=mention.end - start)
            for mention in article.mentions
            if start <= mention.start < end
        )
        if text[start:end].strip():
            yield Article(f"{article.id}:{start}", text[start:end], (), tuple(mentions))
