// The indexes by article and by chemical. Rows are built a screenful at a time.

const ROWS_AT_A_TIME = 100;
const CHEMICALS_IN_SUMMARY = 4;

const openChemicals = new Set();

const articleHref = ({ number }, key) =>
  `#article/${number}${key ? `/${encodeURIComponent(key)}` : ""}`;
const searchTerms = ({ id, name, mentions }) => [
  id ?? "",
  name,
  ...new Set(mentions.map(({ text }) => text)),
];

const synonymsOf = ({ id }) => concepts.get(id)?.synonyms ?? [];

function articleEntries() {
  const ordered =
    byId("index-order").value === "worth" ? articles.toSorted(mostWorthFirst) : articles;
  return ordered.map((article) => ({
    terms: () => [
      article.label,
      article.title,
      ...Object.values(article.citation),
      ...reviewed(article).chemicals.flatMap(searchTerms),
    ],
    synonyms: () => reviewed(article).chemicals.flatMap(synonymsOf),
    row: () => articleRow(article),
  }));
}

function articleRow(article) {
  const { label, title, number, citation } = article;
  const { chemicals, mentions, toCheck, done } = reviewed(article);
  const leading = chemicals
    .slice(0, CHEMICALS_IN_SUMMARY)
    .map(({ name }) => name)
    .join(" · ");
  const counts = [
    counted(chemicals.length, "chemical"),
    counted(standing(mentions).length, "mention"),
  ];
  return [
    element(
      "a",
      { className: "title", id: `article ${number}`, href: articleHref(article) },
      title || label,
    ),
    element("div", {}, leading),
    small(joined([label, citation.journal, citation.year, ...counts], " · "), " "),
    done
      ? badge("confirmed", "done")
      : toCheck.length > 0 && badge("doubtful", `${toCheck.length} to check`),
  ];
}

function chemicalEntries() {
  const uses = articles.flatMap((article) =>
    reviewed(article).chemicals.map((chemical) => ({
      article,
      chemical,
      count: chemical.mentions.length,
    })),
  );
  return [...Map.groupBy(uses, ({ chemical }) => chemical.key).values()]
    .map((own) => ({ own, total: own.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.own.length - a.own.length || b.total - a.total)
    .map(({ own, total }) => ({
      terms: () => own.flatMap(({ chemical }) => searchTerms(chemical)),
      synonyms: () => synonymsOf(own[0].chemical),
      row: () => chemicalRow(own, total),
    }));
}

function chemicalRow(uses, total) {
  const { key, id, name } = uses[0].chemical;
  const summary = element(
    "summary",
    {},
    element("b", {}, name),
    " ",
    id === null ? badge("unlinked", "unlinked") : idLink(id),
    small(`${counted(uses.length, "article")} · ${counted(total, "mention")}`),
  );
  const articleItem = ({ article, count }) =>
    element(
      "li",
      {},
      element(
        "a",
        { id: `${key} ${article.number}`, href: articleHref(article, key) },
        article.title || article.label,
      ),
      " ",
      small(`${article.label} · ${counted(count, "mention")}`),
    );
  const list = element("ul", {});
  const details = element("details", { open: openChemicals.has(key) }, summary, list);
  details.ontoggle = () => {
    openChemicals[details.open ? "add" : "delete"](key);
    if (details.open && !list.firstChild)
      fill(list, uses.toSorted((a, b) => b.count - a.count).map(articleItem));
  };
  details.ontoggle();
  return details;
}

// Each index keeps its filter and place, so coming back from an article resumes it.
const indexStart = { query: "", shown: ROWS_AT_A_TIME, scrollTop: 0, focus: "" };
const indexes = {
  articles: {
    ...indexStart,
    noun: "article",
    hint: "title, chemicals, journal or year",
    build: articleEntries,
  },
  chemicals: { ...indexStart, noun: "chemical", hint: "name or id", build: chemicalEntries },
};

function showIndex(index) {
  const entries = index.build();
  const showRows = () => {
    const query = index.query.trim();
    const matches = matching(entries, query);
    fill(
      byId("index-rows"),
      matches.slice(0, index.shown).map(({ row }) => element("li", {}, row())),
    );
    const total = counted(entries.length, index.noun);
    const done = index === indexes.articles && doneArticles().length;
    fill(byId("index-title"), query && `${matches.length} of `, total, done && `, ${done} done`);
    byId("index-empty").textContent = matches.length ? "" : "Nothing to show.";
    byId("index-more").hidden = matches.length <= index.shown;
  };
  Object.assign(byId("index-filter"), {
    value: index.query,
    placeholder: `Filter by ${index.hint}`,
    oninput: ({ target }) => {
      Object.assign(index, indexStart, { query: target.value });
      showRows();
    },
  });
  Object.assign(byId("index-order"), {
    hidden: index !== indexes.articles,
    onchange: () => showIndex(index),
  });
  byId("index-controls").hidden = !entries.length;
  byId("index-more").onclick = () => {
    index.shown += ROWS_AT_A_TIME;
    showRows();
  };
  showRows();
  byId("index-rows").onclick = ({ target }) => (index.focus = target.id);
  byId("index").scrollTop = index.scrollTop;
  byId("index").onscroll = ({ target }) => target.hidden || (index.scrollTop = target.scrollTop);
}

const stepRows = (direction) =>
  moveFocus(byId("index-rows").querySelectorAll(".title, summary, [open] li a"), direction);
