"""One paper, as each database and reference manager exports it."""

import codecs
import gzip
import json

import pytest

TEXT = "Zinc in H2O\n\nWe gave 5% β-carotene to rats."
META = {
    "title": "Zinc in H2O",
    "year": 2019,
    "journal": "Rat J",
    "doi": "10.1/a_b",
    "pmid": "70001",
}
TITLE, ABSTRACT = "Zinc in H<sub>2</sub>O", "We gave 5% β-carotene to rats."
RESULT = {"id": "70001", "source": "MED", "pmid": "70001", "doi": "10.1/a_b", "title": TITLE}
RESULT |= {"pubYear": "2019", "abstractText": ABSTRACT}
MEDLINE = """PMID- 70001
OWN - NLM
DP  - 2019 Jan-Feb
TI  - Zinc in
      H2O
LID - S1 [pii]
LID - 10.1/a_b [doi]
AB  - We gave 5% β-carotene
      to rats.
CI  - Copyright Zinc Press.
JT  - Rat J
PMC - PMC5

"""
RIS = f"TY  - JOUR\nTI  - {TITLE}\nPY  - 2019///\nT2  - Rat J\nDO  - 10.1/a_b\nAB  - {ABSTRACT}\n"
BIBTEX = r"""% Encoding: UTF-8
@string{rj = "Rat J"}
@Article{k,
  Title = {{Zinc} in {H}$_2${O}},
  journal = rj, year = 2019,
  doi = {10.1/a\_b}, pmid = {70001},
  abstract = {We gave 5% $\beta$-carotene
     to rats.},
}
"""
EXPORTS = {
    "pubmed.nbib": MEDLINE,
    "pubmed.txt": MEDLINE,
    "pubmed.ris": MEDLINE,
    "scopus.ris": f"{RIS}C2  - 70001\nDB  - Scopus\nER  -\n",
    "embase.txt": RIS.replace("TI ", "T1 ").replace("AB ", "N2 ")
    + "C5  - 70001\nDB  - Embase\nER  - \n",
    "endnote.txt": f"{RIS}AN  - 70001\nC2  - 5\nDP  - NLM\nER  - \n".replace("  - ", " - "),
    "pasted.ris": f"{RIS}PM  - 70001\nER  - \n".replace("  - ", "\xa0\xa0– "),
    "cochrane.txt": f"Record #1 of 1\nProvider: Us\n\n{RIS}C3  -  PUBMED 70001,EMBASE 6\nER  -  \n",
    "wos.txt": "FN Web of Science\nVR 1.0\nPT J\nAU Li, A\nTI Zinc in\n   H2O\nSO Rat J\n"
    f"AB {ABSTRACT}\nPY 2019\nDI 10.1/a_b\nPM 70001\nER\n\nEF\n",
    "a.enw": f"%0 Journal Article\n%T {TITLE}\n%J Rat J\n%D 2019\n%R 10.1/a_b\n%X {ABSTRACT}\n"
    "%M 70001\n%W NLM\n",
    "a.bib": BIBTEX,
    "bib.txt": BIBTEX,
    "zotero.csv": "Key,Publication Year,Title,Publication Title,DOI,Abstract Note,Extra\n"
    f"K,2019,{TITLE},Rat J,10.1/a_b,{ABSTRACT},PMID: 70001\n",
    "savedrecs.txt": "PT\tTI\tSO\tID\tAB\tPY\tDI\tPM\n"
    f"J\t{TITLE}\tRat J\tRATS\t{ABSTRACT}\t2019\t10.1/a_b\t70001\t\n",
    "refworks.tsv": "Title Primary\tPeriodical Full\tPub Year\tAbstract\tDOI\tPMID\n"
    f"{TITLE}\tRat J\t2019\t{ABSTRACT}\thttps://doi.org/10.1%2Fa_b\t70001\n",
    "europepmc.json": json.dumps(
        {"resultList": {"result": [RESULT | {"journalInfo": {"journal": {"title": "Rat J"}}}]}}
    ),
    "europepmc.xml": "<responseWrapper><resultList><result><id>70001</id><pmid>70001</pmid>"
    "<doi>10.1/a_b</doi><title>Zinc in H&amp;lt;sub&amp;gt;2&amp;lt;/sub&amp;gt;O</title>"
    "<journalInfo><journal><title>Rat J</title></journal></journalInfo><pubYear>2019</pubYear>"
    f"<abstractText>{ABSTRACT}</abstractText></result></resultList></responseWrapper>",
    "crossref.json": json.dumps(
        {
            "message-type": "work",
            "message": {"DOI": "10.1/a_b", "PMID": 70001, "container-title": ["Rat J"]}
            | {"title": ["Zinc in H<jats:sub>2</jats:sub>O"], "issued": {"date-parts": [[2019, 1]]}}
            | {"abstract": f"<jats:p>{ABSTRACT}</jats:p>"},
        }
    ),
    "pubmed.xml": "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>70001</PMID><Article>"
    "<Journal><JournalIssue><PubDate><MedlineDate>2019 Dec-2020 Jan</MedlineDate></PubDate>"
    f"</JournalIssue><Title>Rat J</Title></Journal><ArticleTitle>{TITLE}</ArticleTitle><Abstract>"
    f"<AbstractText>{ABSTRACT}</AbstractText></Abstract></Article></MedlineCitation><PubmedData>"
    '<ArticleIdList><ArticleId IdType="doi">10.1/a_b</ArticleId></ArticleIdList></PubmedData>'
    "</PubmedArticle></PubmedArticleSet>",
}
SAVED_AS = {
    "clean": lambda data: data,
    "windows": lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
    "padded gzip": lambda data: gzip.compress(b"\n\n" + data + b"\n\n"),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_paper(load, name, way):
    [article], errors = load(name, SAVED_AS[way](EXPORTS[name].encode()))
    assert (article.text, errors, article.warnings) == (TEXT, [], ())
    assert [passage.section for passage in article.passages] == ["TITLE", "ABSTRACT"]
    assert {key: article.meta.get(key) for key in META} == META
    assert article.id in ("70001", "10.1/a_b", "k", "savedrecs:1", "https://doi.org/10.1%2Fa_b")


@pytest.mark.parametrize("name", [name for name in EXPORTS if name[-4:] not in ("json", ".xml")])
def test_joined_exports_give_each_record(load, name):
    articles, errors = load(name, f"\ufeff{EXPORTS[name]}" * 3)
    assert ([article.text for article in articles], errors) == ([TEXT] * 3, [])


@pytest.mark.parametrize("name", [name for name in EXPORTS if not name.endswith(".xml")])
def test_the_encoding_can_be_named(load, name):
    content = EXPORTS[name].encode("utf-16")
    articles, [error] = load(name, content)
    assert articles == [] and error.endswith("give --encoding utf-16")
    assert load(name, content, encoding="utf-16") == load(name, EXPORTS[name])


def test_an_export_in_another_encoding_is_refused_whole(load):
    content = "TY  - JOUR\nTI  - Zinc\nER  - \n" * 9999 + "TY  - JOUR\nTI  - 5 µM\nER  - \n"
    articles, [error] = load("a.ris", content.encode("cp1252"))
    assert articles == [] and error.startswith("line 29999: not UTF-8") and "--encoding" in error


def test_a_bad_ris_record_is_named_and_the_rest_is_read(load):
    content = "TY  - JOUR\nAU  - Li\nER  - \n2.\nTY  - JOUR\nTI  - Tin\nAB  - One\nNO - two\n"
    articles, errors = load("a.ris", f"{content}TY  - JOUR\nTI  - Zin")
    assert errors == ["record at line 1: no title or abstract"]
    assert [(a.id, a.text, a.warnings) for a in articles] == [
        ("a:2", "Tin\n\nOne NO - two", ()),
        ("a:3", "Zin", ("the file ends inside this record",)),
    ]


def test_a_number_of_unknown_origin_is_no_pmid(load):
    [article], _ = load("a.ris", f"{RIS}AN  - 70001\nC2  - 5\nN1  - Reply to PMID: 3\nER  - \n")
    assert "pmid" not in article.meta


def test_a_bad_bibtex_entry_is_named_and_the_rest_is_read(load, caplog):
    content = "@misc{a,\n title = {Open\n}\n\n@misc{b, year = 1999}\n@misc{c, title={A}, title={A}}"
    [article], errors = load("a.bib", content)
    assert (article.id, caplog.text) == ("c", "")
    assert errors == [
        "entry at line 1: not valid BibTeX; check its braces and commas",
        "entry at line 5: no title or abstract",
    ]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"Schr{\"o}dinger's \'etude", "Schrödinger's étude"),
        (r"CO\textsubscript{2} \& 5\% {\textmu}M", "CO2 & 5% µM"),
        (r"H{\textless}sub{\textgreater}2{\textless}/sub{\textgreater}O", "H2O"),
        (r"\textit{N}-acetyl, \ce{NaCl}, {\textalpha}-pinene", "N-acetyl, NaCl, α-pinene"),
        ("$5 or $9 for ~3 g of A&B_1, 1--2", "$5 or $9 for ~3 g of A&B_1, 1–2"),
    ],
)
def test_tex_in_bibtex(parts, tex, text):
    assert parts("a.bib", f"@misc{{a, title={{{tex}}}}}") == [("TITLE", text)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ris", "Session expired", "no RIS record"),
        ("a.txt", "1. J. 2019.\n\nZinc.\n\nPMID: 7\n\n\n2. J. 2020.\n", "Abstract (text) format"),
        ("a.txt", "Scopus\nEXPORT DATE: 1 May 2020\n\nLi A.\nZinc\n", "Scopus's plain text"),
        ("a.txt", "SEARCH QUERY\nzinc\n\nRECORD 1\nTITLE\n  Zinc\n", "Embase's plain text"),
        ("a.txt", "<1>\nAccession Number\n  7\nTitle\n  Zinc\n", "Ovid's plain text"),
        ("a.txt", "Record #1 of 2\nID: CN-1\nTI: Zinc\n", "Cochrane's plain text"),
        ("a.txt", "RT Journal Article\nID 1\nT1 Zinc\n", "RefWorks' tagged"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
)
def test_what_is_no_readable_export_is_named(load, name, content, cause):
    articles, [error] = load(name, content)
    assert articles == [] and cause in error


@pytest.mark.parametrize(
    "text",
    [
        "Title\tZinc\nAbstract\tWe gave zinc.\n",
        "Abstract\tWe gave zinc.\n\nIt helped.\n",
        "We read the title, abstract, and year\nof each paper.\nThen more.\n",
        "TI - a metal\nPMID: 7\n@me (today) = good",
    ],
)
def test_prose_that_starts_like_an_export_is_prose(load, text):
    assert [article.text for article in load("a.txt", text)[0]] == [text]


def test_each_other_abstract_is_read_if_it_is_in_english(parts):
    content = (
        "PMID- 1\nTI  - [Not Available].\nTT  - Zink\nOAB - Uno\nOABL- spa\n"
        "OAB - Two\nOAB - Drei\n      vier\nOABL- ger\nOAB - Five\nOABL- eng\n"
    )
    assert parts("a.nbib", content) == [
        ("TITLE", "Zink"),
        ("ABSTRACT", "Two"),
        ("ABSTRACT", "Five"),
    ]
