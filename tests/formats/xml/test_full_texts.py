"""One paper in each kind of markup."""

import io
import zipfile

import pytest

from chemid_spacy.formats import streams

PARTS = [
    ("TITLE", "Zinc"),
    ("ABSTRACT", "Short"),
    ("METHODS", "Methods"),
    ("METHODS", "Rats"),
    ("METHODS", "In H2O and C=O."),
    ("TABLE", "tin"),
    ("TABLE", "lead"),
    ("REF", "On iron"),
]
MARKS = [("sub", "2"), ("table", "tin\n\nlead"), ("row", "tin\n\nlead")]
MARKS += [("cell", "tin"), ("cell", "lead")]
META = {"title": "Zinc", "year": 2019, "journal": "Rat J", "doi": "10.1/a"}
CALS = "<tgroup><tbody><row><entry>tin</entry><entry>lead</entry></row></tbody></tgroup>"
JATS = """<article><front><journal-meta><journal-title>Rat J</journal-title></journal-meta>
<article-meta><article-id pub-id-type="doi">10.1/a</article-id>
<title-group><article-title>Zinc</article-title></title-group>
<pub-date pub-type="pmc-release"><year>2021</year></pub-date><pub-date><year>2019</year></pub-date>
<abstract>Short</abstract></article-meta></front><body><sec><title>Methods</title>
<sec><title>Rats</title><p>In H<sub>2</sub>O and C=O.</p></sec></sec><table-wrap><alternatives>
<table><tr><td><graphic/></td></tr></table><table><tr><td>tin</td><td>lead</td></tr></table>
</alternatives></table-wrap></body><back><ref-list><ref>On iron</ref></ref-list></back></article>"""
ELSEVIER = f"""<full-text-retrieval-response xmlns="urn:a" xmlns:ce="urn:ce"><coredata>
<doi>10.1/a</doi><title>Zinc</title><description>Abstract Short</description>
<publicationName>Rat J</publicationName><coverDate>2019-01-01</coverDate></coredata>
<originalText><doc><article><item-info/><ce:floats><ce:table>{CALS}</ce:table></ce:floats>
<head><ce:title>Zinc</ce:title><ce:author-group>Li</ce:author-group><ce:abstract><ce:abstract-sec>
<ce:simple-para>Short</ce:simple-para></ce:abstract-sec></ce:abstract></head><body><ce:sections>
<ce:section><ce:label>2</ce:label><ce:section-title>Methods</ce:section-title><ce:section>
<ce:section-title>Rats</ce:section-title><ce:para>In<ce:hsp/>H<ce:inf>2</ce:inf>O and
C<ce:glyph name="dbnd"/>O.</ce:para></ce:section></ce:section></ce:sections></body><tail>
<ce:bibliography><ce:bib-reference>On <title>iron</title></ce:bib-reference></ce:bibliography>
</tail></article></doc></originalText></full-text-retrieval-response>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>Zinc</title></titleStmt><sourceDesc><biblStruct><monogr><title level="j">Rat J</title>
<imprint><date when="2019-02"/></imprint></monogr><idno type="DOI">10.1/a</idno></biblStruct>
</sourceDesc></fileDesc><profileDesc><abstract><div><p>Short</p></div></abstract></profileDesc>
</teiHeader><text><body><div><head n="2.">Methods</head></div><div><head n="2.1">Rats</head>
<p><s>In H 2 O</s><s>and C=O.</s></p></div><figure type="table"><label>1</label><table><row>
<cell>tin</cell><cell>lead</cell></row></table></figure></body><back><div type="references">
<listBibl><biblStruct><monogr><title>Iron</title></monogr><note type="raw_reference">On iron</note>
</biblStruct></listBibl></div></back></text></TEI>"""
PAGE = """<!DOCTYPE html><html><head><title>Zinc | Rat J</title>
<meta name="citation_title" content="Zinc"><meta name="citation_date" content="2019/1/2">
<meta name="citation_journal_title" content="Rat J"><meta name="DC.Identifier" content="doi:10.1/a">
<script>var tin</script></head><body><header><h1>Rat J</h1></header><nav>Gold access</nav>
<main><h1>Zinc</h1><div class="cookie-bar">Agree</div><div class="article-abstract">Short</div>
<section><h2>Methods</h2></section><h3>Rats</h3>In <span>H</span><sub>2</sub>O and
C<img alt="[double bond, length as m-dash]">O.<span><table><tr><td>tin<td>lead</table></span>
<ol class="references"><li>On iron</ol></main><footer>Silver Press</footer>"""


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, style=""):
    content = content if "<" in content else run(content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def docx(body, **parts):
    named = {"H1": "heading 1", "H2": "heading 2", "B": "EndNote Bibliography"}.items()
    styles = "".join(f'<w:style w:styleId="{k}"><w:name w:val="{v}"/></w:style>' for k, v in named)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in ({"document": body, "styles": styles} | parts).items():
            archive.writestr(f"word/{name}.xml", f'<w:root xmlns:w="urn:w">{xml}</w:root>')
    return file.getvalue()


WATER = run("In H") + run("2", '<w:vertAlign w:val="subscript"/>') + run("O and C=O.")
CELLS = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("tin", "lead"))
WORD = docx(
    "".join(map(paragraph, ("Zinc", "Abstract", "Short")))
    + f"{paragraph('Methods', 'H1')}{paragraph('Rats', 'H2')}{paragraph(WATER)}"
    + f"<w:tbl><w:tr>{CELLS}</w:tr></w:tbl>{paragraph('On iron', 'B')}"
)
PATENT = f"""<?xml version="1.0"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant.dtd" [ ]>
<us-patent-grant><us-bibliographic-data-grant><publication-reference><document-id>
<country>US</country><doc-number>07</doc-number><kind>B2</kind><date>20190102</date></document-id>
</publication-reference><invention-title>Zinc</invention-title></us-bibliographic-data-grant>
<abstract><p>Short</p></abstract><description><heading level="1">Methods</heading>
<heading level="2">Rats</heading><p>In H<sub>2</sub>O and C=O.<tables><table>{CALS}</table></tables>
</p></description><claims><claim><claim-text>1. &agr;-Iron</claim-text></claim></claims>
</us-patent-grant>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", JATS), ("a.xml", ELSEVIER), ("a.tei.xml", TEI), ("a.html", PAGE), ("a.txt", PAGE)],
    ids=range(5),
)
def test_every_kind_gives_the_same_paper(load, parts, marked, name, content):
    assert parts(name, content) == PARTS
    [article], _ = load(name, content)
    assert (article.id, article.meta, marked(article)) == ("10.1/a", META, MARKS)


def test_word(load, parts, marked):
    assert parts("a.docx", WORD) == [PARTS[0], ("ABSTRACT", "Abstract"), *PARTS[1:]]
    assert marked(load("a.docx", WORD)[0][0]) == MARKS


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"{run('cis')}<w:del>{run('x')}</w:del><w:ins>{run('platin')}</w:ins>", "cisplatin"),
        (run("b", '<w:rFonts w:ascii="Symbol"/>') + run("-carotene"), "β-carotene"),
        (
            '<w:r><w:sym w:font="Symbol" w:char="F061"/><w:noBreakHyphen/><w:t>Fe</w:t></w:r>',
            "α-Fe",
        ),
        (run("cisplatin") + run("12", '<w:vertAlign w:val="superscript"/>'), "cisplatin 12"),
        (f"<w:r><w:instrText>ADDIN tin</w:instrText></w:r>{run('Zinc')}", "Zinc"),
        (
            f"{run('Tin')}<w:r><w:txbxContent>{paragraph('Zinc')}</w:txbxContent></w:r>",
            "Tin\n\nZinc",
        ),
    ],
)
def test_words_runs(load, content, text):
    [article], _ = load("a.docx", docx(paragraph(content), footnotes=paragraph("Note")))
    assert article.text == f"{text}\n\nNote"


def test_what_follows_a_manuscripts_references_is_no_reference(parts):
    texts = ("Zinc", "References", "On iron", "Figure 1. Tin", "In rats.")
    sections = [section for section, _ in parts("a.docx", docx("".join(map(paragraph, texts))))]
    assert sections == ["TITLE", "REF", "REF", "FIG", ""]


def test_a_word_file_is_held_to_the_limit_after_unpacking(load, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 10**6)
    assert load("a.docx", docx(paragraph("a" * 10**6)))[1] == [
        "over the limit of 1 MB, so reading stopped"
    ]


def test_a_weekly_file_of_patents(load, parts, marked):
    assert parts("a.xml", PATENT) == [*PARTS[:-1], ("CLAIMS", "1. α-Iron")]
    listing = '<?xml version="1.0"?>\n<sequence-cwu/>\n'
    articles, [error] = load("a.xml", PATENT + listing + PATENT.replace("</p>", "", 1) + PATENT)
    assert [(a.id, a.meta["year"], marked(a)) for a in articles] == [("US07B2", 2019, MARKS)] * 2
    assert error.startswith("line 17: malformed XML")


def test_elsevier_without_a_body_gives_what_it_has(load):
    content = ELSEVIER.partition("<originalText>")[0] + "</full-text-retrieval-response>"
    [article], _ = load("a.xml", content)
    assert article.text == "Zinc\n\nAbstract Short"
    assert article.warnings == ("the file holds no full text",)


def test_a_page_is_read_in_the_encoding_that_it_states(parts, load):
    page = '<meta charset="iso-8859-1"><p>5 µM – tin'.encode("cp1252")
    assert parts("a.html", page) == [("", "5 µM – tin")]
    assert "--encoding" in load("a.html", page.partition(b">")[2])[1][0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<article><title>A</title><body><p>B</p></body></article>", "no <title> there"),
        ("a.xml", "<document><id>1</id><body>Tin</body></document>", "BioC has no <body>"),
        ("a.xml", "<response><result>Tin</result></response>", "unknown kind"),
        ("a.xml", "<a>" * 5000, "malformed XML"),
        ("a.html", "<script>load()</script>", "a web page with no text"),
        ("a.html", "", "a web page with no text"),
        ("a.html", "<div>" * 5000 + "Tin", "nested too deeply"),
        ("a.docx", docx("<w:p>"), "word/document.xml is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "under a password"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_whole_is_refused_by_name(load, name, content, cause):
    articles, [error] = load(name, content)
    assert articles == [] and cause in error and "XML_PARSE" not in error


@pytest.mark.parametrize(
    ("box", "section"),
    [
        ("<div><h2>Similar articles</h2><ul><li>Tin</li></ul></div>", "REF"),
        ("<section><header><h2>Cited by (1)</h2></header><h3>Tin</h3></section>", "REF"),
        ("<div><h2>Related content</h2><h2>Results</h2><p>Tin</p></div>", "RESULTS"),
    ],
)
def test_a_pages_lists_of_other_papers_count_as_references(parts, box, section):
    assert parts("a.html", f"<h1>Zinc</h1><p>Iron</p>{box}")[-1] == (section, "Tin")
