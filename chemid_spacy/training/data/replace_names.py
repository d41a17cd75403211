"""Make NLM-Chem(syn): the training articles with other names in place of their chemicals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from chemid_spacy.article.model import Article, Mention
from chemid_spacy.chemistry.phrases import is_systematic
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.medicines import AMBIGUOUS
from chemid_spacy.lexicon.sources.releases import read_release
from chemid_spacy.pipes.gold import FOLD, NLM_CHEM
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.text.abbreviations import find_definitions, is_acronym
from chemid_spacy.text.spelling import uninverted
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.convert import gold_doc
from chemid_spacy.training.data.excerpts import excerpts
from chemid_spacy.training.knowledge_base.medicine_names import medicine_names

_MIN_LENGTH, _MAX_LENGTH = 4, 140
_TRIES = 20
# NLM-Chem has little toxicology, so `Pb` and `lead` would hardly ever be seen as chemicals.
_STUDIED_ELEMENTS = """Ag Al As Au Ba Bi Br Ca Cd Co Cr Cs Cu Fe Gd Hg Li Mg Mn Mo Ni Pb Pd Pt Sb Se
Si Sn Sr Ti Tl Zn Zr""".split()
# Nor has it many brands, new drugs or materials.
_ELEMENT_SHARE, _MEDICINE_SHARE, _FORMULA_SHARE = 0.12, 0.2, 0.06


def replace_names(
    assets: Path,
    lexicon: Path,
    output: Path,
    copies: int = 3,
    unrelated: float = 0.5,
    seed: int = 0,
    ctd: str = "",
) -> None:
    """Write the copies to OUTPUT. A share of the new names is `unrelated`, the rest synonyms.

    The names come from LEXICON, or from the CTD chemicals file `ctd`. The last copy of each
    article is cut into paragraphs and sentences.
    """
    concepts = Lexicon.from_folder(lexicon)
    medicines = [name for name, grade in medicine_names(concepts) if grade != AMBIGUOUS]
    if ctd:
        concepts = read_release([Path(ctd)], concepts, ())
    random, tokenizer, docs = Random(seed), ChemTokenizer(Vocab()), DocBin(store_user_data=True)
    for number, article in enumerate(read_annotated_bioc(assets / corpora.NLM_CHEM_TRAIN)):
        *whole, cut = (
            renamed(article, concepts, unrelated, random, medicines) for _ in range(copies)
        )
        for copy in (*whole, *excerpts(cut, random)):
            doc, _ = gold_doc(tokenizer, copy, NLM_CHEM)
            doc.user_data[FOLD] = number % corpora.N_FOLDS
            docs.add(doc)
    output.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(output)
    print(f"{len(docs):,} texts in {output}")


def renamed(
    article: Article,
    lexicon: Lexicon,
    unrelated: float,
    random: Random,
    medicines: Sequence[str] = (),
) -> Article:
    """Each mention draws its own name, which shows the tagger far more names than one a phrase."""
    replaceable = set(_replaceable(article))
    parts, mentions, position, shift = [], [], 0, 0
    for mention in sorted(article.chemicals, key=lambda mention: mention.start):
        if mention.start < position:
            continue
        name = article.text[mention.start : mention.end]
        if mention in replaceable and random.random() < unrelated:
            name = _unrelated(name, lexicon, medicines, random)
        elif mention in replaceable:
            name = _cased_like(name, _draw(lexicon, mention.ids, random) or name)
        start = mention.start + shift
        label = _label(random) if mention in replaceable and is_systematic(name) else ""
        parts += [article.text[position : mention.start], name, label]
        mentions.append(replace(mention, start=start, end=start + len(name)))
        position, shift = mention.end, start + len(name + label) - mention.end
    return Article(article.id, "".join([*parts, article.text[position:]]), (), tuple(mentions))


def _unrelated(name: str, lexicon: Lexicon, medicines: Sequence[str], random: Random) -> str:
    kind = random.random()
    if _is_element(name) or kind < _ELEMENT_SHARE:
        symbol = random.choice(_STUDIED_ELEMENTS)
        return _cased_like(name, random.choice((symbol, ELEMENTS[symbol])))
    if kind > 1 - _FORMULA_SHARE:
        return _invented_formula(random)
    if medicines and kind > 1 - _FORMULA_SHARE - _MEDICINE_SHARE:
        return random.choice(medicines)
    return _cased_like(name, _draw(lexicon, (), random) or name)


def _label(random: Random) -> str:
    """Chemists number their compounds, and the number is no part of the name."""
    number = f"{random.randint(1, 30)}{random.choice(('', *'abcdef'))}"
    return random.choice(("", "", "", f" {number}", f" ({number})"))


def _invented_formula(random: Random) -> str:
    """An oxide, another salt or an alloy. The network reads its shape, so it need not exist."""
    amounts = (
        ("", "", "2", "3") if random.random() < 0.6 else ("", "0.2", "0.5", "0.85", "1.5", "x")
    )
    metals = random.sample([s for s in ELEMENTS if len(s) == 2], random.randint(1, 4))
    anions = ("O", "O2", "O3", "O4", "O3−δ", "S2", "N", "F3", "PO4", "Se", "Te3")
    return "".join(metal + random.choice(amounts) for metal in metals) + random.choice(anions)


def _replaceable(article: Article) -> Iterator[Mention]:
    """Whole names, but no abbreviation or long form, since the two must go on fitting."""
    text = article.text
    long_forms = [(d.long_start, d.long_end) for d in find_definitions(text)]
    for mention in article.chemicals:
        name = text[mention.start : mention.end]
        neighbours = text[max(mention.start - 1, 0) : mention.start] + text[mention.end :][:1]
        if (
            (_is_element(name) or (len(name) >= _MIN_LENGTH and not is_acronym(name)))
            and not any(map(str.isalnum, neighbours))
            and not any(start < mention.end and mention.start < end for start, end in long_forms)
        ):
            yield mention


def _is_element(name: str) -> bool:
    return name in _STUDIED_ELEMENTS or name.lower() in ELEMENTS.values()


def _draw(lexicon: Lexicon, ids: tuple[str, ...], random: Random) -> str | None:
    """A name of the one concept in `ids`, or else of any small molecule."""
    own = lexicon.get(ids[0]) if len(ids) == 1 else None
    for _ in range(_TRIES):
        concept = own or lexicon.get(lexicon.names.kb_ids[random.randrange(len(lexicon))])
        if concept and (own or "pubchem" in concept.xrefs or "chebi" in concept.xrefs):
            name = uninverted(random.choice((concept.name, *concept.synonyms)))
            if _MIN_LENGTH <= len(name) <= _MAX_LENGTH and ", " not in name:
                return name
    return None


def _cased_like(original: str, name: str) -> str:
    """MeSH capitalises each word of a heading; running text does not."""
    name = " ".join(w.lower() if w.istitle() and len(w) > 3 else w for w in name.split())
    return name[0].upper() + name[1:] if original[0].isupper() else name
