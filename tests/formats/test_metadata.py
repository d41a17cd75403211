"""What a record says of its paper, beyond the citation."""

import json

import pytest

from chemid_spacy.formats.indexing import listed
from chemid_spacy.formats.inputs import Source, read_records
from chemid_spacy.formats.metadata import IDENTITY_KEYS, citation_meta

TYPE = {"publication_type": ["Case Reports"], "language": ["French"]}
MESH = {"mesh_headings": ["Carcinoma, Hepatocellular", "Zinc"]}
HEADINGS = "".join(
    f"<MeshHeading><DescriptorName>{name}</DescriptorName><QualifierName>blood</QualifierName>"
    "</MeshHeading>"
    for name in MESH["mesh_headings"]
)
WITH_HEADINGS = {
    "a.xml": "<MedlineCitation><PMID>1</PMID><Article><ArticleTitle>T</ArticleTitle>"
    "<Language>fre</Language><PublicationTypeList><PublicationType>Case Reports</PublicationType>"
    f"</PublicationTypeList></Article><MeshHeadingList>{HEADINGS}</MeshHeadingList>"
    "</MedlineCitation>",
    "a.nbib": "PMID- 1\nTI  - T\nLA  - fre\nPT  - Case Reports\n"
    "MH  - Carcinoma,\n      Hepatocellular/*blood\nMH  - *Zinc\n",
    "ovid.ris": "TY  - JOUR\nDB  - Ovid MEDLINE(R)\nT1  - T\nLA  - French\nPT  - Case Reports\n"
    "KW  - *Carcinoma, Hepatocellular/bl [Blood]\nKW  - Zinc\nER  - \n",
    "endnote.ris": "TY  - JOUR\nDP  - NLM\nTI  - T\nLA  - fre\nM3  - Case Reports\n"
    "KW  - Carcinoma, Hepatocellular/*blood\nZinc\nER  - \n",
    "a.enw": "%0 Journal Article\n%T T\n%9 Case Reports\n%G fre\n%W NLM\n"
    "%K Carcinoma, Hepatocellular\nZinc\n",
    "a.bib": "@article{a, title={T}, type={Case report}, langid={french},\n"
    " mesh={Carcinoma, Hepatocellular; Zinc}}",
    "jats.xml": '<article article-type="case-report" xml:lang="fr"><front><article-meta>'
    '<kwd-group kwd-group-type="MeSH"><kwd>Carcinoma, Hepatocellular</kwd><kwd>Zinc</kwd>'
    "</kwd-group></article-meta></front><body><p>T</p></body></article>",
    "a.csv": "Title,Publication Type,Document Type,Language,MeSH terms\n"
    'T,J,Case Report,fr-CA,"Carcinoma, Hepatocellular; Zinc"\n',
    "europepmc.json": json.dumps(
        {"title": "T", "abstractText": "A", "Language": "fre"}
        | {"pubTypeList": {"pubType": ["case-report", "Case Reports"]}}
        | {
            "meshHeadingList": {
                "meshHeading": [{"descriptorName": n} for n in MESH["mesh_headings"]]
            }
        }
    ),
}
WITHOUT = {
    "embase.ris": "TY  - JOUR\nDB  - Embase\nDB  - Medline\nT1  - T\nM3  - Case report\n"
    "LA  - French\nKW  - zinc\nKW  - rat\nER  - \n",
    "a.ciw": "PT J\nTI T\nLA French\nDT Case Report\nDE zinc;\n   rat\nER\n",
    "embase.csv": "Title,Publication Type,Article Language,Emtree Medical Index Terms\n"
    'T,Case Report,French,"zinc, rat"\n',
}


@pytest.mark.parametrize("name", WITH_HEADINGS)
def test_every_export_gives_the_same_type_language_and_headings(load, name):
    [article], _ = load(name, WITH_HEADINGS[name])
    assert {key: article.meta.get(key) for key in TYPE | MESH} == TYPE | MESH


@pytest.mark.parametrize("name", WITHOUT)
def test_another_databases_terms_are_keywords_and_no_mesh_headings(load, name):
    [article], _ = load(name, WITHOUT[name])
    wanted = TYPE | {"keywords": ["zinc", "rat"], "mesh_headings": None}
    assert {key: article.meta.get(key) for key in wanted} == wanted


def test_a_column_of_the_same_name_stays_as_the_user_wrote_it(load):
    [article], _ = load("a.csv", "text,language\nZinc,en\n")
    assert article.meta == {"language": "en"} and listed("language", "en|ger") == [
        "English",
        "German",
    ]


def test_pubmed_gives_its_versions_revisions_and_deletions(tmp_path):
    revised = "<DateRevised><Year>2021</Year><Month>03</Month><Day>04</Day></DateRevised>"
    (path := tmp_path / "a.xml").write_text(
        f'<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="2">7</PMID>{revised}'
        "<Article><ArticleTitle>T</ArticleTitle></Article></MedlineCitation><PubmedData>"
        '<ArticleIdList><ArticleId IdType="pmc">PMC5</ArticleId></ArticleIdList></PubmedData>'
        '</PubmedArticle><DeleteCitation><PMID Version="3">8</PMID><PMID>9</PMID></DeleteCitation>'
        "</PubmedArticleSet>"
    )
    records = list(read_records(Source(path, "a"), None, None))
    assert [(r.content.id, *map(r.content.meta.get, IDENTITY_KEYS)) for r in records] == [
        ("7", "PMC5", None, 2, "2021-03-04", None),
        ("8", None, None, 3, None, True),
        ("9", None, None, 1, None, True),
    ]
    assert [record.warnings for record in records] == [[]] * 3


def test_a_deletion_stays_one_when_results_are_tagged_again(load, caplog):
    line = json.dumps({"id": "8", "text": "", "mentions": [], "pmid": "8", "pubmed_deleted": True})
    assert (load("a.jsonl", line), caplog.text) == (([], []), "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ris", "TY  - PAT\nTI  - T\nSN  - US 11,000,001 B2\nER  - \n"),
        ("a.bib", "@patent{a, title={T}, number={US11000001B2}}"),
        ("a.csv", "id,title\nUS-11000001-B2,T\n"),
        ("a.csv", "Display Key,Title\nUS 11000001 B2,T\n"),
    ],
)
def test_a_patents_number(load, name, content):
    assert load(name, content)[0][0].meta["patent_number"] == "US11000001B2"


@pytest.mark.parametrize(
    ("date", "year"),
    [("3/4/20", 2020), ("31.12.98", 1998), ("4-Mar-20", 2020), ("Mar-65", 1965)]
    + [("3/4/20 0:00", 2020), ("20-03-04", None), ("4-Mar", None), ("43894", 2020)],
)
def test_the_year_of_a_date_as_spreadsheets_show_it(load, date, year):
    first, second = load("a.csv", f"text,Date\nZinc,{date}\nTin,{date}\n")[0]
    assert citation_meta(year=date).get("year") == first.meta.get("year") == year
    assert [f"no year can be told from {date!r}" in w for w in first.warnings] == [True] * (
        not year
    )
    assert not second.warnings
