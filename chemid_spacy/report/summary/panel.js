// The panel that says what a row's chemical is, and gives the sentences behind its numbers.

const panel = byId("panel");
// Where it would cover the tables, it is modal.
const besideTables = matchMedia("(min-width: 1000px)");
const MAX_TITLE = 160;

let opener = null;

// With a `column`, the panel has only that value's sentences.
function openPanel(table, row, column, openerId) {
  opener = openerId;
  const cells = column === undefined ? [...row.cells.values()] : [row.cells.get(column)];
  const whole =
    column !== undefined &&
    row.cells.size > 1 &&
    button(`Show all ${counted(row.articles, "article")}`, () =>
      openPanel(table, row, undefined, openerId),
    );
  byId("panel-title").textContent = row.title;
  fill(
    byId("panel-body"),
    description(table, row),
    cells.map((cell) => sentencesOf(table, cell)),
    whole,
  );
  if (!panel.open) panel[besideTables.matches ? "show" : "showModal"]();
  panel.scrollTo(0, 0);
  byId("close").focus();
}

function description(table, row) {
  const { named, details, inexact } = row;
  const ids = [...named.map(({ id }) => id), ...(details.ids?.split(",") ?? [])].filter(Boolean);
  const terms = {
    [table.name === "classes" ? "Chemicals" : "Written as"]: row.forms.join(" · "),
    Labels: details.labels?.replaceAll("|", " · "),
    Match: details.match,
    Source: details.source?.replaceAll("|", " · "),
    Listed: details.listed === false && "No: our sources lack this structure",
    "Not exact":
      inexact &&
      `${grouped(inexact)} of ${counted(row.uses, "mention")}: a salt, an isomer, a derivative or a member of the concept`,
    Note: details.note?.replaceAll("|", " · "),
    ...Object.fromEntries(
      [...Map.groupBy(row.facts, ([key]) => key)].map(([key, own]) => [
        key,
        own.map(([, value]) => value).join(" · "),
      ]),
    ),
  };
  const counts = `${counted(row.articles, "article")}, ${counted(row.uses, useNoun(table))}`;
  const cards = named.map(({ substance = { classes: [] } }, index) =>
    substanceCard(substance, index === named.length - 1 ? terms : {}),
  );
  return [element("p", {}, joined([counts, ...ids.map(idLink)], " · ")), cards];
}

function sentencesOf(table, { column, articles, uses, quotes }) {
  const quoted =
    table.name === "pairs" ? quotes.length : quotes.flatMap(([, marks]) => marks).length;
  return element(
    "section",
    {},
    element(
      "h3",
      {},
      corpus.per && column >= 0 && `${valueName(column)}: `,
      counted(articles, "article"),
      " ",
      small(quoted < uses && `${grouped(quoted)} of `, counted(uses, useNoun(table))),
    ),
    quotes.map(quotation),
    !quotes.length &&
      element(
        "p",
        { className: "note" },
        "The page has no room for these sentences. Summarize again with --near and this name.",
      ),
  );
}

function quotation([sentence, marks]) {
  const [text, paper] = corpus.sentences[sentence];
  // The marks count characters, as Python does.
  const characters = [...text];
  let reached = 0;
  const upTo = (end) => characters.slice(reached, (reached = end)).join("");
  const pieces = marks.map(
    ([start, end]) =>
      start >= reached && [upTo(start), element("mark", { className: "linked" }, upTo(end))],
  );
  const { id, title = "", ...about } = corpus.papers[paper];
  const name =
    [...title].length > MAX_TITLE ? `${[...title].slice(0, MAX_TITLE).join("")}…` : title;
  const source = [!about.pmid && id !== about.doi && id, name, ...citationParts(about)];
  return element(
    "blockquote",
    {},
    pieces,
    upTo(Infinity),
    element("cite", {}, joined(source, " · ")),
  );
}

// The opener is known by its id, since the tables may have been drawn again.
panel.onclose = () => {
  if (!panel.open) (byId(opener) ?? byId("search")).focus();
};
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !panel.open) return;
  event.preventDefault();
  panel.close();
});
