import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemid_spacy.chemistry.nomenclature import is_unmistakable, separate_names, whole_name


# `<>` mark the whole name, and `|` the part that is known.
@pytest.mark.parametrize(
    "source",
    [
        "We made <(2R,3S)-2-amino-4-(|chlorophenyl|)butan-1-ol> first.",
        "The drug (<1-(4-fluorophenyl)-|2-methylpiperazine|>) was added.",
        "Then <2, 4-dichloro-\n5-(|trifluoromethyl|)pyridin-3-yl methyl ketone> was added.",
        "Of <Rac.-cis- (1-aza-bicyclo [2.2.2] oct-3-yl) -|4-chlorobenzamide|> 2 g were used.",
        "With <tert-butyl |4-hydroxypiperidine|-1-carboxylate> (3a), it worked.",
        "With <|4-nitrobenzoic| acid methyl ester>.",
        "Crops had carbaryl (<1-(4-|chlorophenyl|)-3-methylurea>) sprayed.",
        "A <|phenoxyl|>-hydrogen bond.",
        "A 43-<|amino acid|> peptide.",
        "Both <|2-methylphenyl|>-substituted rings.",
        "The <|hydroxymethylglutaric|> acid synthase.",
        "The <|methanol|>-water mixture.",
    ],
)
def test_a_part_of_a_name_leads_to_the_whole(source):
    start, end = (found.start() for found in re.finditer(r"\|", re.sub("[<>]", "", source)))
    text = re.sub("[<>|]", "", source)
    start, end = whole_name(text, start, end - 1)
    assert f"{text[:start]}<{text[start:end]}>{text[end:]}" == source.replace("|", "")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("4-chlorobenzoic acid;\n2-aminopyridine\n(2R)-butan-2-ol", 3),
        ("4-chloro-\n2-aminopyridine", 1),
        ("ethyl\n2-aminobenzoate", 1),
        ("sodium\n2-ethylhexanoate", 1),
        ("adenosine\n5′-triphosphate", 1),
        ("quercetin\n3-O-glucoside", 1),
        ("benzoic acid\n2-(diethylamino)ethyl ester", 1),
    ],
)
def test_a_list_is_parted_and_a_wrapped_name_is_not(text, count):
    assert len(list(separate_names(text, 0, len(text)))) == count


def test_a_rows_number_is_no_locant():
    assert list(separate_names("3\n4-aminophenol", 0, 15)) == [(2, 15)]


def test_a_long_name_of_nomenclatures_words_is_unmistakable_unless_it_is_an_enzymes():
    assert is_unmistakable("N-(4-chlorophenyl)-2-methylpyridin-3-amine")
    assert not is_unmistakable("3-hydroxy-3-methyl-2-oxobutanoate-4-hydroxymethyl transferase")
    assert not is_unmistakable("insulin-like growth factor 1-binding protein")


@given(st.lists(st.sampled_from([*"()[]-, \n2", "methyl", "ol", "benzoate"]), max_size=12))
def test_a_name_never_loses_the_word_that_it_grew_from(pieces):
    before, after = "".join(pieces[::2]), "".join(pieces[1::2])
    start, end = whole_name(f"{before}2-chloroethyl{after}", len(before), len(before) + 13)
    assert start <= len(before) and len(before) + 13 <= end
