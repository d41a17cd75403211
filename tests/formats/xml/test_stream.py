import gzip

import pytest

from chemid_spacy.formats import streams

DOCTYPE = '<!DOCTYPE article SYSTEM "JATS.dtd">'
MATH = '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML">{}</m:math>'
WATER = MATH.format("\n <m:msub><m:mi>H</m:mi> <m:mn>2</m:mn></m:msub>\n <m:mi>O</m:mi>")
TEX = r"<tex-math>\small\begin{document}$$\alpha\mathrm{-Fe_{2}O_3}$$\end{document}</tex-math>"
OVER_ARROW, REACTION = "<m:mo>→</m:mo><m:mi>Pt</m:mi>", "NO → Pt CO"
ARTICLE = """<article><front><article-meta><article-id pub-id-type="pmc">9</article-id>
<title-group><article-title>Zinc</article-title></title-group>
<permissions><license><p>Free</p></license></permissions>
<abstract><sec><title>Methods</title><p>Short</p></sec></abstract></article-meta></front>
<body><sec><label>2.</label><title>Materials and methods</title>
<sec><title>Results of a pilot</title><p>Before<list><list-item><p>item</p></list-item></list>after
<fig><label>Fig 1</label><caption><p>Caption</p></caption></fig></p></sec></sec></body>
<back><ref-list><ref><element-citation><surname>Li</surname><source>On tin</source>
</element-citation></ref></ref-list></back>
<floats-group><table-wrap><alternatives><graphic/><table><tr><td>sodium</td>
<td>chloride<sup>a</sup></td></tr></table></alternatives></table-wrap></floats-group></article>"""


def citation(pmid, inner):
    record = f"<MedlineCitation><PMID>{pmid}</PMID>{inner}</MedlineCitation>"
    return f"<PubmedArticle>{record}</PubmedArticle>"


def test_jats_sections(parts):
    assert parts("a.xml", ARTICLE) == [
        ("TITLE", "Zinc"),
        *(("ABSTRACT", text) for text in ("Methods", "Short")),
        *(("METHODS", text) for text in ("Materials and methods", "Results of a pilot")),
        *(("METHODS", text) for text in ("Before", "item", "after")),
        *(("FIG", text) for text in ("Fig 1", "Caption")),
        ("REF", "Li On tin"),
        *(("TABLE", text) for text in ("sodium", "chloride a")),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("H<sub>2</sub>O<sub>2</sub>", "H2O2"),
        ("<italic>N</italic>-acetyl-<sc>l</sc>-cys<?pi?>tei<!-- c -->ne", "N-acetyl-l-cysteine"),
        ("\n <bold>CO</bold>\n <sub>2</sub>\n", "CO2"),
        ("cisplatin<sup><xref>12</xref></sup> [<xref>3</xref>]", "cisplatin 12 [3]"),
        ("sodium<break/>zinc", "sodium zinc"),
        ("&alpha;-toco&shy;pherol &amp; 2&prime;", "α-tocopherol & 2′"),
        (f"in <inline-formula>\n{WATER}\n</inline-formula>.", "in H2O."),
        (f"<inline-formula><alternatives>{TEX}{WATER}</alternatives></inline-formula>", "H2O"),
        (f"<inline-formula>{TEX}</inline-formula>", "α-Fe2O3"),
        ("CO" + MATH.format("<m:msub><m:mi/><m:mn>2</m:mn></m:msub>"), "CO2"),
        (
            MATH.format(
                "<m:mmultiscripts><m:mi>C</m:mi><m:mprescripts/><m:none/><m:mn>13</m:mn>"
                "</m:mmultiscripts>"
            ),
            "13C",
        ),
        ("in H\n <sub>2</sub>\n SO\n <sub>4</sub>\n and air", "in H2SO4 and air"),
        ("H\n <sub>2</sub>\n O, or CO\n <sub>2</sub>\n The end", "H2O, or CO2 The end"),
        ("Cl<sup>−</sup><xref>4</xref> [Zn]<xref>5</xref>", "Cl− 4 [Zn] 5"),
        ("cis<target/>pla<underline-start/>tin<underline-end/>", "cisplatin"),
        ("C<svg><metadata>Drawn by us</metadata></svg>O", "C O"),
        ("C<private-char><glyph-data>0101</glyph-data></private-char>O", "C O"),
        (MATH.format('<m:mfenced separators=""><m:mi>O</m:mi><m:mi>H</m:mi></m:mfenced>'), "(OH)"),
        (r"<tex-math>\upbeta\text{-carotene}</tex-math>", "β-carotene"),
        (r"<tex-math>5\%\ CuSO_4\cdot 5H_2O,~4^\circ C</tex-math>", "5% CuSO4·5H2O, 4°C"),
        (r"<tex-math>\frac{1}{2} O_2 \to \tfrac12\sqrt{x}</tex-math>", "1/2O2 →1/2√x"),
        (r"<tex-math>\frac{a+\frac{b}{c}}{d}</tex-math>", "(a+b/c)/d"),
        (r"<tex-math>\begin{array}{l}Zn\hspace{2pt}Cl\end{array}</tex-math>", "Zn Cl"),
        ("<alternatives><media/><tex-math>Zn</tex-math></alternatives>", "Zn"),
        ("&agr;-&Dgr;&khgr;&OHgr;&eeacgr;&b.beta;", "α-ΔχΩήβ"),
        ("<mml:math><mml:mi>Z</mml:mi> <mml:mi>n</mml:mi></mml:math>", "Zn"),
        (MATH.format(f"<m:mi>NO</m:mi><m:mover>{OVER_ARROW}</m:mover><m:mi>CO</m:mi>"), REACTION),
        (MATH.format(f"<m:mi>NO</m:mi><m:msup>{OVER_ARROW}</m:msup><m:mi>CO</m:mi>"), REACTION),
        (r"<tex-math>NO\xrightarrow{Pt}CO</tex-math>", REACTION),
        (r"<tex-math>NO\overset{Pt}{\to}CO</tex-math>", REACTION),
        (r"<tex-math>NO\mathop\to\limits^{Pt}_{H_2}CO</tex-math>", "NO → Pt H2 CO"),
        (r"<tex-math>NO\xrightleftharpoons[H_2]{Pt}CO</tex-math>", "NO ⇌ Pt H2 CO"),
        (MATH.format("<m:mover><m:mi>O</m:mi><m:mo>˙</m:mo></m:mover><m:mi>H</m:mi>"), "O˙H"),
        ('17<private-char name="beta"><inline-graphic/></private-char>-diol', "17β-diol"),
        ('<private-char description="Greek capital delta"/>9', "Δ9"),
        ('C<private-char name="dbnd" description="double bond, long"/>O', "C=O"),
        ("<inline-graphic><alt-text>alpha</alt-text></inline-graphic>-Fe", "α-Fe"),
        ("a<inline-graphic><alt-text>mouse</alt-text></inline-graphic>b", "a b"),
        ("\uf061-pinene", "α-pinene"),
    ],
)
def test_inline_markup_neither_breaks_nor_glues_names(parts, markup, text):
    assert parts("a.xml", f"{DOCTYPE}<article><body><p>{markup}</p></body></article>") == [
        ("", text)
    ]


def test_wrappers_and_namespaces(load):
    inner = ARTICLE.replace("<article>", '<article xmlns="urn:jats">')
    wrapped = f'<OAI-PMH xmlns="urn:oai"><record>{inner}</record><record>{inner}</record></OAI-PMH>'
    [plain], _ = load("a.xml", ARTICLE)
    assert plain.id == "PMC9"
    assert load("b.xml", wrapped) == ([plain, plain], [])


def test_pubmed_records_books_and_deletions(load):
    abstract = (
        '<Abstract><AbstractText Label="AIM">Give CO<sub>2</sub>.</AbstractText>'
        "<CopyrightInformation>Ours</CopyrightInformation></Abstract>"
    )
    records = (
        citation(1, f"<Article><ArticleTitle>Gas</ArticleTitle>{abstract}</Article>")
        + citation(2, "<Article><ArticleTitle>No abstract</ArticleTitle></Article>")
        + "<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Drugs</BookTitle>"
        + f"</Book>{abstract}</BookDocument></PubmedBookArticle>"
    )
    deletions = "<DeleteCitation><PMID>4</PMID></DeleteCitation>"
    articles, errors = load("a.xml", f"<PubmedArticleSet>{records}{deletions}</PubmedArticleSet>")
    assert errors == []
    assert [(article.id, article.text) for article in articles] == [
        ("1", "Gas\n\nAIM: Give CO2."),
        ("2", "No abstract"),
        ("3", "Drugs\n\nAIM: Give CO2."),
    ]
    assert load("b.xml", f"<PubmedArticleSet>{deletions}</PubmedArticleSet>") == ([], [])


def test_records_before_a_cut_are_kept(load):
    content = f"<PubmedArticleSet>\n{citation('', '')}\n{citation(2, '')}\n<PubmedArticle><Med"
    [article], errors = load("a.xml", content)
    assert article.id == "2"
    assert errors[0] == "record 1 (line 2): a citation with no PMID"
    assert errors[1].startswith("line 4: malformed XML")


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % d SYSTEM "{dtd}">%d;]'],
)
def test_nothing_outside_the_file_is_read(load, tmp_path, doctype):
    (text := tmp_path / "outside.txt").write_text("outside")
    (dtd := tmp_path / "outside.dtd").write_text('<!ENTITY e "outside">')
    declared = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    content = f"<!DOCTYPE article {declared}><article><body><p>&e;</p></body></article>"
    articles, [error] = load("a.xml", content)
    assert articles == [] and "&e; is defined outside the file" in error


def test_entities_that_multiply_are_refused(load):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = "<article><body><p>&e9;</p></body></article>"
    articles, [error] = load("a.xml", f'<!DOCTYPE article [<!ENTITY e0 "ha">{entities}]>{body}')
    assert articles == [] and "malformed XML" in error and "xmlCtxt" not in error


def test_sub_articles_english_translations_and_unknown_boxes_are_read(parts):
    def meta(title, more=""):
        return f"<title-group><article-title>{title}</article-title></title-group>{more}"

    translations = "".join(
        f'<trans-abstract xml:lang="{language}"><p>{text}</p></trans-abstract>'
        for language, text in (("en", "Iron"), ("fr", "Fer"))
    )
    content = (
        f"<article><front><article-meta>{meta('Eisen', translations)}</article-meta></front>"
        "<body><question><p>sodium</p><p>chloride</p></question></body>"
        f"<sub-article><front-stub>{meta('Tin', '<abstract><p>Short</p></abstract>')}</front-stub>"
        "<response><body><p>Reply</p></body></response></sub-article></article>"
    )
    assert parts("a.xml", content) == [
        ("TITLE", "Eisen"),
        ("ABSTRACT", "Iron"),
        *(("", text) for text in ("sodium", "chloride", "Tin")),
        ("ABSTRACT", "Short"),
        ("", "Reply"),
    ]


@pytest.mark.parametrize(
    "refusal",
    ['<Reply Id="5" error="PMC5 is not available"/>', "<error>PMC5 is not available</error>"],
)
def test_a_services_error_message_is_a_skipped_record(load, refusal):
    [article], errors = load("a.xml", f"<pmc-articleset>{refusal}{ARTICLE}</pmc-articleset>")
    assert article.id == "PMC9"
    assert errors == [
        "record 1 (line 1): an error message in place of an article: PMC5 is not available"
    ]


def test_escaped_markup_in_pubmed_is_markup(parts):
    title = "H&lt;sub&gt;2&lt;/sub&gt;O at p&lt;0.05, n&gt;3"
    content = citation(1, f"<Article><ArticleTitle>{title}</ArticleTitle></Article>")
    assert parts("a.xml", content) == [("TITLE", "H2O at p<0.05, n>3")]


def jats(meta, body="<p>Zinc</p>", more="", language="en"):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f'<article xml:lang="{language}">{front}<body>{body}</body>{more}</article>'


def test_a_label_is_read_unless_it_only_counts(parts):
    labels = ("1.", "(iv)", "•", "b)", "Zinc", "O<sub>2</sub>")
    items = "".join(f"<list-item><label>{label}</label></list-item>" for label in labels)
    assert parts("a.xml", jats("", f"<list>{items}</list>")) == [("", "Zinc"), ("", "O2")]


@pytest.mark.parametrize(
    "date",
    [
        '<pub-date iso-8601-date="2021-03-01"/>',
        "<pub-date><string-date>Spring 2021</string-date></pub-date>",
        "<pub-history><event><pub-date><year>2021</year></pub-date></event></pub-history>",
    ],
)
def test_the_year_of_jats(load, date):
    assert load("a.xml", jats(date))[0][0].meta["year"] == 2021


TITLES = (
    "<title-group><article-title>Cobre</article-title><trans-title-group xml:lang='en'>"
    "<trans-title>Copper</trans-title></trans-title-group></title-group>"
)
SPANISH = "<abstract xml:lang='es-MX'><p>Se dio</p></abstract>"
ENGLISH = "<trans-abstract xml:lang='en'><p>Given</p></trans-abstract>"
TRANSLATION = "<sub-article xml:lang='{}'><body><p>{}</p></body></sub-article>"


@pytest.mark.parametrize(
    ("content", "text", "warning"),
    [
        (jats(SPANISH, more=TRANSLATION.format("pt", "Zinco")), "Zinc", ""),
        (jats(TITLES, "<p>Se</p>", TRANSLATION.format("en", "Tin"), "es"), "Copper Tin", ""),
        (jats(SPANISH + ENGLISH, "<p>Se</p>", "", "es"), "Given", "its full text is in Spanish"),
        (jats(SPANISH, "<p>Cobre</p>", "", "es"), "Se dio Cobre", "it is in Spanish"),
        (
            f"<article><item-info/><head>{SPANISH}<abstract>Tin</abstract></head><body/></article>",
            "Tin",
            "",
        ),
        ("<html><p>Tin</p><div class='abstract' lang='es'>Se dio</div></html>", "Tin", ""),
    ],
    ids=range(6),
)
def test_another_language_is_left_out_where_there_is_english(load, content, text, warning):
    [article], _ = load("a.html" if "<html" in content else "a.xml", content)
    assert article.text.split() == text.split()
    assert [each.partition(",")[0] for each in article.warnings] == [warning] * bool(warning)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("{0}sodium{1}<?insert-start?>zinc<?insert-end?> oxide", "zinc oxide"),
        ("zinc{0} or H<sub>2</sub></p><p>tin, <b>or{1} iron</b>", "zinc iron"),
        ("{0}tin {1}zinc {0}oxide", "zinc oxide"),
    ],
)
def test_a_reissued_patent_is_read_without_its_deletions(load, markup, text):
    paragraph = markup.format('<?delete-start id="1"?>', '<?delete-end id="1"?>')
    content = (
        f"<set><us-patent-grant><abstract><p>{paragraph}</p></abstract></us-patent-grant></set>"
    )
    assert load("a.xml", content)[0][0].text.split() == text.split()


def test_a_web_pages_symbols_deletions_and_bold_numbers(load, marked):
    content = (
        '<p><font face="Symbol">a<i>b</i></font>-<span style="font-family: Symbol">g</span>-'
        '<img alt="[small delta]">-<del>tin </del>diol <strong>3a</strong> <b>2019</b></p>'
    )
    [article], _ = load("a.html", content)
    assert (article.text, marked(article)) == ("αβ-γ-δ-diol 3a 2019", [("bold", "3a")])


def test_an_untranslated_title_is_read_and_a_missing_abstract_is_not(parts):
    titles = "<ArticleTitle>[Not Available].</ArticleTitle><VernacularTitle>Zink</VernacularTitle>"
    other = "<AbstractText>Abstract available from the publisher.</AbstractText>"
    content = citation(1, f"<Article>{titles}</Article><OtherAbstract>{other}</OtherAbstract>")
    assert parts("a.xml", content) == [("TITLE", "Zink")]


@pytest.mark.parametrize(
    ("name", "start", "piece", "called"),
    [
        ("a.xml.gz", "<article>", "<a/>", "tags and attributes"),
        ("a.xml.gz", "<us-patent-grant>", "<?a?>", "tags and attributes"),
        ("a.html.gz", "<html>", "<p>", "tags and attributes"),
        ("a.jsonl.gz", "[", "[],", "lists and objects"),
        ("a.ris.gz", "TY  - JOUR\n", "\n", "lines"),
    ],
)
def test_a_record_of_countless_empty_pieces_is_refused_before_it_fills_the_memory(
    load, monkeypatch, name, start, piece, called
):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 10**6)
    content = gzip.compress((start + piece * 150_000).encode())
    assert load(name, content) == ([], [f"over the limit of 30,000 {called}, so reading stopped"])


def test_the_limit_on_pieces_is_for_each_record(load, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 10**6)
    record = citation(1, "<AuthorList>" + "<Author></Author>" * 10_000 + "</AuthorList>")
    articles, errors = load("a.xml", f"<PubmedArticleSet>{record * 5}</PubmedArticleSet>")
    assert (len(articles), errors) == (5, [])
