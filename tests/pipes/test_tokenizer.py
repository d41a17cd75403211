import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("cisplatin-induced", ["cisplatin", "-", "induced"]),
        ("Gly104Cys", ["Gly", "104", "Cys"]),
        ("[3H]thymidine/BSA", ["[", "3", "H", "]", "thymidine", "/", "BSA"]),
        ("ofγ-PGA", ["of", "γ", "-", "PGA"]),
        ("tetra\u00adhydro\u00adfuran", ["tetra\u00adhydro\u00adfuran"]),
    ],
)
def test_splits_where_names_begin_and_end(blank, text, tokens):
    assert [token.text for token in blank(text)] == tokens


@given(st.text())
def test_keeps_any_text_unchanged(blank, text):
    assert blank(text).text == text


def test_half_a_surrogate_pair_does_not_stop_the_tagging(shipped):
    text = "Rats \ud83d were given cisplatin\udc80."
    [doc] = shipped.pipe([text])
    assert [text[e.start_char : e.end_char] for e in doc.ents] == ["cisplatin"]
    assert doc.to_bytes()
