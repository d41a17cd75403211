// The heading, the search and the switch.

function showScope(query) {
  const only = (lead, choices, tail = ".") =>
    choices.length > 0 && [lead, element("b", {}, choices.join(" or ")), tail];
  const conditions = [...Map.groupBy(corpus.where, ([column]) => column)];
  const sentences = [
    `${counted(corpus.records, "record")} read, ${counted(corpus.merged, "duplicate")} merged.`,
    corpus.deleted && `PubMed has deleted ${grouped(corpus.deleted)}.`,
    ...conditions.map(([column, own]) =>
      only(
        `Only papers whose ${column} is `,
        own.map(([, value]) => value),
      ),
    ),
    only("Only chemicals under ", corpus.under),
    only("Only structures that contain ", corpus.substructure),
    only("Only in ", corpus.sections),
    only("Only sentences with ", corpus.near),
    !corpus.hasAllValues &&
      `Only the ${values.length} commonest values of ${corpus.per} have a column; the totals count the others too.`,
    // Paper has no controls to say so.
    element(
      "span",
      { className: "printed" },
      byId("drugs").checked && ["Only ", element("b", {}, "drugs"), ". "],
      query && only("Only rows that match ", [query]),
    ),
    element("span", { className: "unprinted" }, "Choose a name or a number to read its sentences."),
  ];
  fill(byId("scope"), joined(sentences, " "));
}

function showTables() {
  const query = byId("search").value.trim();
  const shown = tables.filter(({ isDrugs }) => isDrugs === byId("drugs").checked);
  fill(
    byId("tables"),
    shown.map((table) => tableSection(table, query)),
  );
  showScope(query);
}

const hasSwitch = tables.some(({ isDrugs }) => isDrugs);
document.title = byId("title").textContent = `Chemicals in ${counted(corpus.articles, "article")}`;
byId("drugs-switch").hidden = !hasSwitch;
byId("drugs").checked = hasSwitch && corpus.drugs;
byId("drugs").onchange = () => {
  // The panel's counts belong to the other setting.
  opener = "drugs";
  panel.close();
  showTables();
};
byId("search").oninput = () => {
  for (const table of tables) table.shown = corpus.top;
  showTables();
};
isPhone.onchange = () => keepingFocus(showTables, byId("search"));
showTables();
