// Widening a correction to a name, after showing each mention that it would touch.

const PREVIEW_ROWS = 100;

function widen(mention, scope) {
  const { article } = reader;
  const { text, rejected } = mention;
  const untagged = byId("preview-untagged");
  const isAdded = (line) => line.action === "add" && line.text === text && line.scope === scope;
  untagged.checked = mention.status === "added" || linesFor(article, store.lines).some(isAdded);
  byId("preview-option").hidden = rejected;
  const what = rejected ? `Reject “${text}”` : `Link “${text}” to ${linkName(mention.id)}`;
  byId("preview-title").textContent =
    `${what} ${scope === "article" ? "in this article" : "everywhere"}`;

  const widened = () => {
    const outcome = {
      ...outcomeOf(mention),
      ...(untagged.checked && !rejected && { action: "add" }),
    };
    return edited(article, (lines) => withName(article, lines, mention, outcome, scope));
  };
  const show = (limit) => {
    const lines = widened();
    const changes = articles
      .filter((each) => each.text.includes(text))
      .flatMap((each) => changesIn(each, lines));
    byId("preview-summary").textContent = previewSummary(changes, scope);
    fill(byId("preview-rows"), changes.slice(0, limit).map(changeRow));
    byId("preview-more").hidden = changes.length <= limit;
  };
  untagged.onchange = () => show(PREVIEW_ROWS);
  byId("preview-more").onclick = () => show(Infinity);
  byId("preview-apply").onclick = () => commit(widened(), { article, span: mention });
  show(PREVIEW_ROWS);
  byId("preview").showModal();
}

// The difference between the two outcomes, so the preview cannot promise anything else.
function changesIn(article, lines) {
  const [before, after] = [store.lines, lines].map(
    (each) =>
      new Map(
        standing(applyCorrections(article, each)).map((mention) => [spanKey(mention), mention]),
      ),
  );
  const changes = [];
  for (const [key, span] of new Map([...before, ...after])) {
    const [was, now] = [before.get(key), after.get(key)];
    const status = !now
      ? "rejected"
      : !was
        ? "added"
        : was.id !== now.id
          ? "relinked"
          : !was.by && now.by && "confirmed";
    if (status) changes.push({ article, span, status, was });
  }
  return changes.sort((a, b) => a.span.start - b.span.start);
}

function previewSummary(changes, scope) {
  const counts = [...Map.groupBy(changes, ({ status }) => status)].map(
    ([status, { length }]) => `${length} ${status}`,
  );
  const touched = new Set(changes.map(({ article }) => article)).size;
  const here = changes.length
    ? `Changes ${counted(changes.length, "mention")} in ${counted(touched, "article")}: ${counts.join(", ")}.`
    : "Changes no other mention on this page.";
  const later =
    scope === "everywhere"
      ? " It also holds for exactly this spelling in all that you tag with the file."
      : "";
  return `${here}${later} Narrower corrections${later && " and done articles"} stay as they are.`;
}

function changeRow({ article, span, status, was }) {
  const note = [
    articles.length > 1 && article.label,
    status,
    was && status !== "confirmed" && `was ${linkName(was.id)}`,
  ];
  return element(
    "li",
    {},
    element("div", {}, snippet(article, span, status), small(note.filter(Boolean).join(" · "))),
  );
}
