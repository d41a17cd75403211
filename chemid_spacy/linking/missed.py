"""Find the drug names that the lexicon holds and the tagger passed over, mostly brands."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.chemistry.look_alikes import is_beside, is_look_alike
from chemid_spacy.lexicon.concepts import CROSS_REFERENCED, SYNONYM
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.names import Source
from chemid_spacy.linking.dictionary import Dictionary, is_brand
from chemid_spacy.linking.options import AGREED, LISTED, WORD
from chemid_spacy.text.words import Words

# What a word needs to count as a drug. Where a list of drugs will do, so will a cue.
_NEVER, _WITH_CUE, _IN_LIST, _ALWAYS = range(4)
_NEXT_ITEM = r"(?:,? (?:and|or|than|versus|plus) |, |/| \()"
_BEFORE_ITEM, _AFTER_ITEM = re.compile(_NEXT_ITEM + "$"), re.compile(_NEXT_ITEM + "(?=.)")
_MIN_LETTERS, _PLAIN_LETTERS = 3, 6
_CODE = re.compile(r"[A-Z](?<![\w/.-].)[A-Za-z]{1,4}[ -]?\d{3,8}(?![\w/]|[-.,]\d)")
_GIVEN = re.compile(
    r" (?:took|taking|prescribed|received|given|treated with|mg(?: of)?) ([a-z]{7,})\b(?!-)"
)
_DRUG_SOURCES = (Source.UNII_BRAND, Source.MESH_BRAND, Source.UNII_OFFICIAL)
_DRUG_COMBINATIONS = "MESH:D004338"
# In each pattern @ stands for the name.
_AS_A_DRUG = re.compile(
    r"@ ?[®™]|@,? \(?\d[\d.]* ?(?:mg|[µμ]g|mcg)\b|@ (?:tablets?|capsules?|injections?|overdose)"
    r"|(?:\d ?mg(?: of)?|doses? of|prescribed|took|taking|taken|treated with|switched to)"
    r" @(?! [A-Z])"
)
_AS_ANOTHER_THING = re.compile(
    r"@,? (?:et al|[A-Z]{1,3}[,.]|(?:(?:and|&) [A-Z][a-z]+,? )?\(?(?:19|20)\d\d\b)"
    r"|\b(?:Dr|Prof|Mr|Ms|Mrs|[A-Z])\.? @|\w[./]@|@\.\w|target of @|@['’]s\b"
    r"|@[ -](?:receptor|transporter|binding|(?!dis|rele|incre|decre)[a-z]{3,}ases?\b)"
    r"|@ [A-Zα-ω\d][\w/-]{0,7} (?:receptor|transporter)"
    r"|@ (?:University|Hospital|Institute|Cent[er]{2}|County|Street)"
)
# Allegra and Yasmin are brands too. A heading has more capitals, and a product ends in its form.
_AS_A_FIRST_NAME = re.compile(
    r"@ (?:[A-Z]\. )?(?!(?:Forte|Plus|Extra|Ultra|Max|Duo|Depot|Retard|Oral|Tablets?|Capsules?"
    r"|Injection|Cream|Gel|Spray|Patch|Pen|Allergy|Cold|Diskus|Ellipta|Respimat|\w+haler)\b)"
    r"[A-Z][a-z]+\b(?! (?:(?:in|of|on|for|with|to|the) )?[A-Z][a-z])"
)


def missed_drugs(
    words: Words, taken: list[tuple[int, int]], dictionary: Dictionary
) -> Iterator[tuple[int, int]]:
    """Words and codes outside the `taken` spans. One use as a drug vouches for the other uses."""
    text, judge = words.text, _Judge(dictionary)
    needs = words.mapped(judge.need, np.int8)
    is_taken = np.zeros(len(text), dtype=bool)
    for start, end in taken:
        is_taken[start:end] = True
    places = [
        (start, end, needs.item(index))
        for index in np.flatnonzero((needs != _NEVER) & ~is_taken[words.starts]).tolist()
        if _stands_alone(words, start := words.starts.item(index), end := words.ends.item(index))
    ]
    places = [
        (start, end, _WITH_CUE if _may_be_person(text, start, end) else need)
        for start, end, need in places
    ]
    for start, end, need in places:
        is_taken[start:end] = need == _ALWAYS
    vouched = {
        text[start:end]
        for start, end, need in places
        if need == _ALWAYS
        or is_beside(_AS_A_DRUG, text, start, end)
        or (need == _IN_LIST and _is_listed_with(is_taken, text, start, end))
    }
    for start, end, _ in places:
        if text[start:end] in vouched:
            is_taken[start:end] = True
            yield start, end
    for code in _CODE.finditer(text):
        if not is_taken[code.start() : code.end()].any():
            if judge.is_drug_code(code[0], _is_listed_with(is_taken, text, *code.span())):
                yield code.span()
    for given in _GIVEN.finditer(text):
        if not is_taken[given.start(1) : given.end(1)].any() and judge.is_misspelt_drug(given[1]):
            yield given.span(1)


class _Judge:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary

    def need(self, word: str) -> int:
        if len(word) < (_PLAIN_LETTERS if word.islower() else _MIN_LETTERS) or not word.isalpha():
            return _NEVER
        # Nearly every word of an article leaves here, so this test is kept cheap.
        is_english = word.islower() and self._dictionary.foreign.has_word(word)
        if is_english and word.removesuffix("s") not in self._dictionary.stems:
            return _NEVER
        return self._dictionary.remembered(self._need, word)[0]

    def is_drug_code(self, code: str, is_beside_drug: bool) -> bool:
        """Cell lines, strains and catalogues have such codes too, so only a medicine's counts."""
        lexicon = self._dictionary.lexicon
        least = CROSS_REFERENCED if is_beside_drug else SYNONYM
        ids = (name.kb_id for name in lexicon.names.matching(code) if name.weight >= least)
        chemicals = (kb_id for kb_id in ids if not lexicon.kind_of(kb_id))
        is_medicine = any(is_beside_drug or lexicon.actions_of(kb_id) for kb_id in chemicals)
        return is_medicine and code not in self._dictionary.foreign

    def is_misspelt_drug(self, word: str) -> bool:
        lexicon = self._dictionary.lexicon
        ids = (option.kb_id for option in self._dictionary.slips(word))
        return any(lexicon.actions_of(kb_id) and not lexicon.kind_of(kb_id) for kb_id in ids)

    def _need(self, word: str) -> Iterator[int]:
        is_plain = len(word) >= _PLAIN_LETTERS
        stem_class = self._dictionary.stems.get(name_key(word))
        if stem_class and any(o.kb_id == stem_class for o in self._dictionary.spelled(word)):
            yield _ALWAYS
        elif is_plain or word.istitle():
            yield self._need_of_name(word, self._need_of_meaning(word))
        else:
            yield _NEVER

    def _need_of_name(self, word: str, need: int) -> int:
        """The likelier the word is to mean something else, the more it needs."""
        foreign = self._dictionary.foreign
        if need == _NEVER or (word in foreign and not word.istitle()):
            return _NEVER
        if word in foreign or not word[1:].islower():
            return _WITH_CUE
        return need if len(word) >= _PLAIN_LETTERS else min(need, _IN_LIST)

    def _need_of_meaning(self, word: str) -> int:
        dictionary, lexicon = self._dictionary, self._dictionary.lexicon
        rows = lexicon.names.matching_rows(word)
        if not rows:
            is_class = word.endswith("s") and name_key(word) in dictionary.stems
            is_brand_of_several = word[0].isupper() and lexicon.ingredients_of(word)
            return _ALWAYS if is_class or is_brand_of_several else _NEVER
        kb_id, _, match = dictionary.spelled(word)[0]
        concept = lexicon.get(kb_id) if match in (LISTED, AGREED, WORD) else None
        listed = [n for n in map(lexicon.names.sourced, rows) if n.text.lower() == word.lower()]
        if not concept or not listed or lexicon.kind_of(kb_id):
            return _NEVER
        is_product = "combination" in concept.name.lower() or _DRUG_COMBINATIONS in concept.parents
        is_medicine = bool(concept.actions or concept.xrefs.get("drugbank"))
        is_named = any(name.source in _DRUG_SOURCES for name in listed)
        if is_product or (is_medicine and (is_named or dictionary.is_compound(kb_id))):
            return _IN_LIST if word.islower() and all(map(is_brand, listed)) else _ALWAYS
        return _IN_LIST if is_named else _NEVER


def _stands_alone(words: Words, start: int, end: int) -> bool:
    if words.is_mid_word(start) or words.is_mid_word(end):
        return False
    text = words.text
    return not (is_beside(_AS_ANOTHER_THING, text, start, end) or is_look_alike(text, start, end))


def _may_be_person(text: str, start: int, end: int) -> bool:
    return text[start:end].istitle() and is_beside(_AS_A_FIRST_NAME, text, start, end)


def _is_listed_with(is_drug: NDArray[np.bool_], text: str, start: int, end: int) -> bool:
    before = _BEFORE_ITEM.search(text, max(start - 9, 1), start)
    after = _AFTER_ITEM.match(text, end)
    return bool((before and is_drug[before.start() - 1]) or (after and is_drug[after.end()]))
