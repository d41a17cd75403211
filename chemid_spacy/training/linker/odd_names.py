"""Names that the annotated articles lack, from which the ranker learns when to give no answer."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_lowercase

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import CHEMICAL, Article
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.keys import tidy
from chemid_spacy.linking.context import Context

_OF_EACH_KIND = 500
_PRESCRIPTIONS = (
    *("{} 20 mg", "{} 0.5mg tablet", "{} (oral)", "oral {}", "{} injection", "{} 5% cream"),
    *("intravenous {}", "{} extended release", "low-dose {}", "{} 100 mg/ml", "{} capsules"),
)

# A name alone in its context, and its right `kb_id_`.
OddName = tuple[Context, str]


def odd_names(lexicon: Lexicon, articles: Sequence[Article]) -> Iterator[OddName]:
    """Genes, diseases, scraps of prose, prescriptions, drugs outside MeSH and garbled ones."""
    chance = random.Random(0)

    def some(items: Iterable) -> list:
        distinct = sorted(set(items))
        return chance.sample(distinct, min(len(distinct), _OF_EACH_KIND))

    others = [(a.text[m.start : m.end], m.label) for a in articles for m in a.mentions]
    for label in sorted({label for _, label in others} - {CHEMICAL}):
        yield from ((Context.of_name(n), NIL) for n in some(n for n, of in others if of == label))
    yield from ((Context.of_name(scrap), NIL) for scrap in some(_scraps(articles, chance)))
    for name, kb_id in some(single_word_drugs(lexicon)):
        yield Context.of_name(chance.choice(_PRESCRIPTIONS).format(name)), kb_id
        yield _either_way(slip(name, chance), chance), kb_id
        yield _either_way(slip(slip(name, chance), chance), chance), kb_id
    for name in some(name for name, *_ in lexicon.substances if name.isalpha()):
        yield _either_way(name.lower(), chance), NIL


def single_word_drugs(lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """The name and id of each concept that has an action and a one-word name."""
    for number in range(len(lexicon)):
        name = lexicon.names.texts[lexicon.names.rows_of(number)[0]]
        if name.isalpha() and len(name) > 5:
            if lexicon.actions_of(kb_id := lexicon.names.kb_ids[number]):
                yield name.lower(), kb_id


def slip(name: str, chance: random.Random) -> str:
    """The name with a letter dropped, added, changed or swapped with the next."""
    place, letter = chance.randrange(len(name) - 1), chance.choice(ascii_lowercase)
    before, own, following, after = name[:place], name[place], name[place + 1], name[place + 2 :]
    middles = (following, own + letter + following, own + letter, following + own)
    slipped = before + chance.choice(middles) + after
    return slipped if slipped != name else slip(name, chance)


def _either_way(name: str, chance: random.Random) -> Context:
    """As a tagger found it, or as a user typed it."""
    return Context.of_name(name) if chance.random() < 0.5 else Context(Counter([tidy(name)]))


def _scraps(articles: Iterable[Article], chance: random.Random) -> Iterator[str]:
    for article in articles:
        ends = [0, *(mention.end for mention in article.chemicals)]
        starts = [*(mention.start for mention in article.chemicals), len(article.text)]
        words = article.text[slice(*chance.choice(list(zip(ends, starts, strict=True))))].split()
        if len(words) > 4:
            first = chance.randrange(1, len(words) - 3)
            yield " ".join(words[first : first + chance.randint(1, 3)]).strip(".,;()") or "."
