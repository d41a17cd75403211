// Which view the address shows.

let shownHash = null;
const visited = new Set();

function showView() {
  leaveArticle();
  shownHash = location.hash;
  // Back and Forward return to the reader's place, and not to the group that the link named.
  const isReturn = history.state?.opened === performance.timeOrigin;
  history.replaceState({ opened: performance.timeOrigin }, "");
  const [view, number, key] = location.hash.slice(1).split("/");
  const article = articles.length === 1 ? articles[0] : view === "article" && articles[number - 1];
  const indexName = !article && (view === "chemicals" ? "chemicals" : "articles");
  byId("reader").hidden = !article;
  byId("index").hidden = Boolean(article);
  byId("indexes").hidden = articles.length < 2;
  byId("pager").hidden = articles.length < 2 || !article;
  for (const name in indexes) byId(`to-${name}`).ariaCurrent = name === indexName;
  document.title = `${article?.label ?? counted(articles.length, "article")} · Chemical mentions`;
  if (!article) {
    showIndex(indexes[indexName]);
    byId(indexes[indexName].focus)?.focus({ preventScroll: true });
    return;
  }
  visited.add(article);
  showPager(article);
  showArticle(
    article,
    !isReturn && groupsOf(article).find((each) => encodeURIComponent(each.key) === key)?.key,
  );
}

function go(hash) {
  if (articles.length < 2) return;
  location.hash = hash;
  showView();
}

function showPager({ number }) {
  const link = (article, sign, ariaLabel) =>
    article && element("a", { href: articleHref(article), ariaLabel }, sign);
  fill(
    byId("pager"),
    link(articles[number - 2], "‹", "Previous article"),
    `${number} of ${articles.length}`,
    link(articles[number], "›", "Next article"),
    button("Next to check", openNextArticle, {
      id: "next-article",
      className: "repeats",
      title: "The article most worth checking (o)",
    }),
  );
}

// One that was opened and left undone waits until the others have had their turn.
function openNextArticle() {
  const open = articles
    .filter((each) => each !== reader?.article && !reviewed(each).done)
    .sort(mostWorthFirst);
  if (open.every((each) => visited.has(each))) visited.clear();
  const next = open.find((each) => !visited.has(each));
  go(next ? articleHref(next, "check") : "#articles");
}

function undo() {
  const { article, span } = undoLast() ?? {};
  if (article && article !== reader?.article) go(articleHref(article));
  if (span)
    select(reader.group, reviewed(article).mentions.find((each) => overlap(each, span)) ?? span);
}

byId("undo").onclick = undo;
addEventListener("hashchange", () => location.hash === shownHash || showView());
addEventListener("corrections", () => {
  showSaveState();
  if (reader) redraw();
  else showView();
});

// A first click may put another button under the pointer, such as the next correction's Remove.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.repeats)")) return;
    event.stopPropagation();
    event.preventDefault();
  },
  true,
);

restoreDraft();
showSaveState();
showView();
