// The indexes by article and by chemical. Rows are built a screenful at a time.

const ROWS_AT_A_TIME = 100;
const CHEMICALS_IN_SUMMARY = 4;

const articleHref = ({ number }, key) =>
  `#article/${number}${key ? `/${encodeURIComponent(key)}` : ""}`;
const searchTerms = ({ id, name, mentions }) =>
  [id, name, ...new Set(mentions.map(({ link }) => link.text))].join("\n");

function articleEntries() {
  return articles.map((article) => ({
    terms: [article.label, article.title, ...article.chemicals.map(searchTerms)].join("\n"),
    row: () => articleRow(article),
  }));
}

function articleRow(article) {
  const { label, title, chemicals, mentions } = article;
  const toCheck = mentions.filter(needsCheck).length;
  const leading = chemicals.slice(0, CHEMICALS_IN_SUMMARY).map(({ name }) => name).join(" · ");
  const counts = [counted(chemicals.length, "chemical"), counted(mentions.length, "mention")];
  return [
    element("a", { className: "title", href: articleHref(article) }, title || label),
    element("div", {}, leading),
    small([label, ...counts].join(" · "), " "),
    toCheck > 0 && badge("doubtful", `${toCheck} to check`),
  ];
}

function chemicalEntries() {
  const usesByChemical = new Map();
  for (const article of articles) {
    for (const chemical of article.chemicals) {
      const count = chemical.mentions.length;
      entry(usesByChemical, chemical.key, []).push({ article, chemical, count });
    }
  }
  return [...usesByChemical.values()]
    .map((uses) => ({ uses, total: uses.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.uses.length - a.uses.length || b.total - a.total)
    .map(({ uses, total }) => ({
      terms: uses.map(({ chemical }) => searchTerms(chemical)).join("\n"),
      row: () => chemicalRow(uses, total),
    }));
}

function chemicalRow(uses, total) {
  const { id, name } = uses[0].chemical;
  const summary = element("summary", {},
    element("b", {}, name), " ", id === null ? badge("unlinked", "unlinked") : idLink(id),
    small(`${counted(uses.length, "article")} · ${counted(total, "mention")}`),
  );
  const articleItem = ({ article, chemical, count }) => element("li", {},
    element("a", { href: articleHref(article, chemical.key) }, article.title || article.label),
    " ", small(`${article.label} · ${counted(count, "mention")}`),
  );
  const list = element("ul", {});
  const ontoggle = () => fill(list, uses.toSorted((a, b) => b.count - a.count).map(articleItem));
  return element("details", { ontoggle }, summary, list);
}

// Each index keeps its filter and place, so coming back from an article resumes it.
const indexStart = { query: "", shown: ROWS_AT_A_TIME, scrollTop: 0 };
const indexes = {
  articles: { ...indexStart, noun: "article", hint: "title or chemical", build: articleEntries },
  chemicals: { ...indexStart, noun: "chemical", hint: "name or id", build: chemicalEntries },
};

function showIndex(index) {
  const entries = (index.entries ??= index.build());
  const showRows = () => {
    const query = index.query.trim().toLowerCase();
    const matches = entries.filter(({ terms }) => terms.toLowerCase().includes(query));
    const rows = matches.slice(0, index.shown).map(({ row }) => element("li", {}, row()));
    fill(byId("index-rows"), rows);
    const total = counted(entries.length, index.noun);
    byId("index-title").textContent = query ? `${matches.length} of ${total}` : total;
    byId("index-empty").textContent = matches.length ? "" : "Nothing to show.";
    byId("index-more").hidden = matches.length <= index.shown;
  };
  Object.assign(byId("index-filter"), {
    value: index.query,
    placeholder: `Filter by ${index.hint}`,
    hidden: !entries.length,
    oninput: ({ target }) => {
      Object.assign(index, indexStart, { query: target.value });
      showRows();
    },
  });
  byId("index-more").onclick = () => {
    index.shown += ROWS_AT_A_TIME;
    showRows();
  };
  showRows();
  byId("index").scrollTop = index.scrollTop;
  byId("index").onscroll = ({ target }) => target.hidden || (index.scrollTop = target.scrollTop);
}
