import pytest

from chemid_spacy.text.abbreviations import find_definitions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We gave retinoic acid (RA) or folic acid (FA).",
            {"RA": "retinoic acid", "FA": "folic acid"},
        ),
        ("THF (tetrahydrofuran) was dried.", {"THF": "tetrahydrofuran"}),
        ("Films of methyl methacrylate (MMA) cracked.", {"MMA": "methyl methacrylate"}),
        ("They ate quercetin (QUE; Wu et al., 2011).", {"QUE": "quercetin"}),
        ("Soil held polychlorinated biphenyls (PCBs).", {"PCBs": "polychlorinated biphenyls"}),
        (
            "Abbreviations: GA, gallic acid; TA: tannic acid.",
            {"GA": "gallic acid", "TA": "tannic acid"},
        ),
        ("Growth fell (p < 0.05) in rats (n = 6).", {}),
    ],
)
def test_definitions(text, expected):
    found = find_definitions(text)
    assert {d.short: text[d.long_start : d.long_end] for d in found if d.aligned} == expected
    assert all(text.startswith(d.short, d.short_start) for d in found)


def test_a_short_form_beside_a_systematic_name_with_nested_brackets():
    text = "We used pterostilbene (4-[(E)-2-(3,5-dimethoxyphenyl)ethenyl]phenol; PTS) daily."
    (found,) = find_definitions(text)
    assert (found.short, text[found.long_start : found.long_end]) == ("PTS", "pterostilbene")


@pytest.mark.parametrize(
    "text",
    [
        "Rats took folic acid (FA [12, 13]) daily.",
        "Rats took folic acid [4–6] (FA) daily.",
        "Rats took folic acid (Lee et al., 2010) (FA) daily.",
        "Rats took folic acid (FA), fumaric acid; and more.",
    ],
)
def test_what_stands_beside_a_definition_is_no_part_of_it(text):
    (found,) = find_definitions(text)
    assert (found.short, text[found.long_start : found.long_end]) == ("FA", "folic acid")


@pytest.mark.parametrize("text", ["The spectrum of (3S)-1 was alike.", "Hydrolysis gave [3H]-ADP."])
def test_a_configuration_or_an_isotope_is_no_short_form(text):
    assert not any(definition.aligned for definition in find_definitions(text))
