import io
import zipfile

import pytest

from chemid_spacy.formats.symbol_font import SYMBOLS

STYLES = """
<w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/></w:rPr></w:style>
<w:style w:styleId="Heir"><w:basedOn w:val="Greek"/></w:style>
<w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""


@pytest.fixture
def read(load):
    def read(body):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, xml in {"document": body, "styles": STYLES}.items():
                root = f'<w:root xmlns:w="urn:w" xmlns:m="urn:m">{xml}</w:root>'
                archive.writestr(f"word/{name}.xml", root)
        [article], _ = load("a.docx", file.getvalue())
        return article

    return read


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def styled(text, style, more=""):
    return run(text, f'<w:rStyle w:val="{style}"/>{more}')


def symbol(code, font="Symbol"):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def math(tag, *parts, **settings):
    """A part that is plain text becomes a run."""
    stated = "".join(f'<m:{name} m:val="{value}"/>' for name, value in settings.items())
    inner = "".join(p if p[0] == "<" else f"<m:r><m:t>{p}</m:t></m:r>" for p in parts)
    return f"<m:{tag}><m:{tag}Pr>{stated}</m:{tag}Pr>{inner}</m:{tag}>"


def test_the_symbol_table_has_every_code():
    assert sorted(SYMBOLS) == [*range(0x20, 0x80), *range(0xA0, 0x100)]
    assert "".join(SYMBOLS[code] for code in b"SWm\xb1\xd2\xe4\xe5\xf2") == "ΣΩμ±®™∑∫"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("Taxol") + symbol("F0E2") + symbol("F0E0", "Wingdings") + run("x"), "Taxol® x"),
        (symbol("03B1", "Arial") + symbol("53") + run("\uf062"), "αΣβ"),
        (styled("g", "Heir") + styled("-linolenic", "Loop"), "γ-linolenic"),
        ('<w:pPr><w:pStyle w:val="Heir"/></w:pPr>' + run("Ò"), "®"),
        (styled("a", "Greek", '<w:rFonts w:asciiTheme="minorHAnsi"/>'), "a"),
        (run("a", '<w:rFonts w:ascii="Segoe UI Symbol"/>'), "a"),
        (run("Zinc") + run(" tin", "<w:vanish/>") + styled(" lead", "Aside"), "Zinc"),
        (styled("Zinc", "Aside", '<w:vanish w:val="0"/>'), "Zinc"),
    ],
)
def test_fonts_and_hidden_text_also_come_through_styles(read, content, text):
    assert read(f"<w:p>{content}</w:p>").text == text


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["Al", math("sSub", math("e", math("d", math("e", "OH"))), math("sub", "3"))], "Al(OH)3"),
        ([math("d", math("e", "Zn"), math("e", "Cu"), begChr="[", endChr="")], "[Zn|Cu"),
        ([math("f", math("num", "Zn"), math("den", math("d", math("e", "Cu"))))], "Zn/(Cu)"),
        (["NO", math("groupChr", math("e", "Pt"), chr="→"), "CO"], "NO → Pt CO"),
        (["NO", math("limUpp", math("e", "→"), math("lim", "Pt")), "CO"], "NO → Pt CO"),
        ([math("m", math("mr", math("e", "Zn"), math("e", "O")), math("mr", "S"))], "Zn O S"),
        ([math("acc", math("e", "O"), chr="\u0307"), "H"], "O\u0307H"),
        ([math("eqArr", math("e", "Zn"), math("e", "O"))], "Zn O"),
        (["<m:r><w:ins><m:t>K</m:t></w:ins><w:del><m:t>Na</m:t></w:del></m:r>", "Cl"], "KCl"),
    ],
)
def test_equations(read, parts, text):
    assert read(f"<w:p>{math('oMath', *parts)}</w:p>").text == text


@pytest.mark.parametrize("change", ["del", "moveFrom"])
def test_a_deleted_paragraph_mark_joins_its_text_to_the_next(read, change):
    joins = f"<w:pPr><w:rPr><w:{change}/></w:rPr></w:pPr>"
    row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('tin')}</w:p></w:tc></w:tr>"
    body = (
        f"<w:p>{joins}{run('zinc ')}</w:p><w:bookmarkEnd/><w:p>{joins}{run('ox')}</w:p>"
        f"<w:p>{run('ide')}</w:p><w:tbl>{row}</w:tbl><w:p>{joins}{run('Last')}</w:p>"
    )
    assert read(body).text == "zinc oxide\n\nLast"


def test_a_bold_number_is_marked_though_word_splits_it(read, marked):
    bold = "".join(run(text, "<w:b/>") for text in ("3", "a"))
    body = f"<w:p>{run('Ester', '<w:b/>')}{run(' (')}{bold}{run(')')}</w:p>"
    assert marked(read(body)) == [("bold", "3a")]
