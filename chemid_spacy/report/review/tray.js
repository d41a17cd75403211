// The header's save controls, and the dialog that lists every correction.

const doneArticles = () => articles.filter((article) => doneLine(article, store.lines));
const articleOf = (line) =>
  articlesByKey.get(line.article)?.find((article) => placeOf(article, line));
const isMisfit = (line) => articlesByKey.has(line.article) && !articleOf(line);

function showSaveState() {
  const unsaved = hasUnsaved();
  const misfits = store.lines.filter(isMisfit).length + shared.misfits.length;
  fill(
    byId("open-tray"),
    `Corrections (${store.lines.length})`,
    misfits && [" ", badge("doubtful", `${misfits} not applied`)],
  );
  byId("save-state").textContent = unsaved ? "Unsaved changes" : store.notice;
  byId("save-state").classList.toggle("unsaved", unsaved);
  const hadFocus = document.activeElement === byId("undo");
  byId("undo").disabled = !store.history.length;
  byId("save").disabled = !unsaved && !store.lines.length;
  if (hadFocus && byId("undo").disabled) byId("open-tray").focus();
  if (byId("tray").open) keepingFocus(showTray, byId("tray"));
}

function showTray() {
  const done = doneArticles().length;
  Object.assign(byId("gold"), {
    textContent: `Export ${counted(done, "done article")}`,
    disabled: !done,
  });
  byId("discard").disabled = sameLines(store.lines, shared.lines);
  const lines = store.lines.toReversed().sort((a, b) => isMisfit(b) - isMisfit(a));
  const rows = [...shared.misfits.map(misfitRow), ...lines.map(correctionRow)];
  fill(byId("tray-rows"), rows.length ? rows : element("li", { className: "empty" }, "None yet."));
}

function misfitRow(key) {
  const problem = badge("doubtful", "no longer fits the text");
  const advice = small(problem, " It stays in its file. A warning of chemid tag names its line.");
  return element("li", {}, element("div", {}, element("b", {}, `A correction in ${key}`), advice));
}

function correctionRow(line, index) {
  const { action, scope, text } = line;
  const article = articleOf(line);
  const change =
    { done: "Done", reject: `“${text}” rejected` }[action] ??
    `“${text}” ${action === "add" ? "added as" : "linked to"} ${linkName(line.id)}`;
  const reach =
    scope === "everywhere"
      ? "Everywhere"
      : `${scope === "mention" ? "One mention in" : "All of"} ${article?.label ?? line.article}`;
  const problem =
    scope !== "everywhere" && !article && badge("doubtful", "no longer fits the text");
  const context =
    article &&
    scope === "mention" &&
    snippet(article, placeOf(article, line), action === "reject" ? "rejected" : "linked");
  const summary = element("div", {}, element("b", {}, change), context, small(reach, " ", problem));
  return element(
    "li",
    {},
    summary,
    button("Remove", () => removeLine(line, article), { id: `remove ${index}` }),
  );
}

function openTray() {
  showTray();
  byId("tray").showModal();
}

fill(
  byId("tray-advice"),
  shared.isPartial &&
    "This page holds only the corrections that apply to its articles, so keep the files that it was written with. ",
  "Save, then tag again with ",
  element("code", {}, `--corrections ${SAVED_NAME}`),
  shared.isPartial ? " after those files." : ".",
);
byId("save").onclick = saveCorrections;
byId("open-tray").onclick = openTray;
byId("gold").onclick = () => download("gold.jsonl", doneArticles().map(goldRecord));
byId("discard").onclick = () => {
  if (confirm("Go back to the corrections that this page was written with?")) commit(shared.lines);
};
