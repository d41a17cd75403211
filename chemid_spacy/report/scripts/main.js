// Which view the address shows, and the keys.

function showView() {
  const [view, number, key] = location.hash.slice(1).split("/");
  const article = articles.length === 1 ? articles[0] : view === "article" && articles[number - 1];
  const indexName = !article && (view === "chemicals" ? "chemicals" : "articles");
  byId("reader").hidden = !article;
  byId("index").hidden = Boolean(article);
  byId("indexes").hidden = articles.length < 2;
  byId("pager").hidden = articles.length < 2 || !article;
  for (const name in indexes) byId(`to-${name}`).ariaCurrent = name === indexName;
  document.title = `${article?.label ?? counted(articles.length, "article")} · Chemical mentions`;
  reader = null;
  if (!article) return showIndex(indexes[indexName]);
  showPager(article);
  showArticle(article, article.chemicals.find((each) => encodeURIComponent(each.key) === key));
}

function showPager({ number }) {
  const link = (article, sign, ariaLabel) =>
    article && element("a", { href: articleHref(article), ariaLabel }, sign);
  fill(
    byId("pager"),
    link(articles[number - 2], "‹", "Previous article"),
    `${number} of ${articles.length}`,
    link(articles[number], "›", "Next article"),
  );
}

const withName = (action) => () => reader.mention && action(reader.mention.link.text);
const KEYS = new Map(Object.entries({
  j: () => step(1),
  k: () => step(-1),
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  n: () => stepChemical(1),
  p: () => stepChemical(-1),
  c: () => step(1, reader.toCheck),
  r: withName(() => byId("typed-id").focus()),
  x: withName(reject),
  u: withName(undo),
  Escape: closeMention,
}));

addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (!reader || modified || byId("tray").open) return;
  if (event.target.matches("input")) {
    if (event.key === "Escape") byId("card").focus();
  } else if (KEYS.has(event.key)) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
});
addEventListener("hashchange", showView);
addEventListener("corrections", () => reader || showView());

restoreDraft();
showTray();
showView();
