// A table: a row for each chemical, class or pair, with its bar, its chart and its columns.

const ROWS_AT_A_TIME = 200;
// With more years than this the table scrolls, so the latest come first.
const COLUMNS_IN_VIEW = 12;
// With more columns or longer labels than this, a printed row goes on in further lines.
const COLUMNS_ON_PAPER = 6;
const LABEL_ON_PAPER = 10;
const isPhone = matchMedia("screen and (max-width: 700px)");

// A class lists its chemicals by name alone, and their own rows know their synonyms and ids.
function matchingRows(table, query) {
  const found = matching(table.rows, query);
  if (table.name !== "classes" || found.length === table.rows.length) return found;
  const chemicals = tables.find(({ name }) => name === "chemicals").rows;
  const members = new Set(matching(chemicals, query).map(({ title }) => title));
  const own = new Set(found);
  return table.rows.filter((row) => own.has(row) || row.forms.some((name) => members.has(name)));
}

function tableSection(table, query) {
  const found = matchingRows(table, query);
  const rows = found.slice(0, table.shown);
  const more = Math.min(found.length - rows.length, ROWS_AT_A_TIME);
  const showMore = () => {
    table.shown += more;
    showTables();
    byId(rowId(table, found[rows.length])).focus();
  };
  const notes = [
    table.name === "classes" &&
      rows.length > 0 &&
      "A chemical counts for every class that it has, whatever the article used it for.",
    table.rows.length < table.total && `The page holds the first ${grouped(table.rows.length)}.`,
    !rows.length && (table.rows.length ? "Nothing matches." : "None was found."),
  ];
  const counts = [
    more > 0 && `the first ${grouped(rows.length)}`,
    query && `${grouped(found.length)} found`,
    grouped(table.total),
  ];
  return element(
    "section",
    { id: table.name },
    element("h2", {}, table.title, " ", small(joined(counts, " of "))),
    notes.some(Boolean) && element("p", { className: "note" }, joined(notes, " ")),
    rows.length > 0 && element("div", { className: "wide" }, drawnTable(table, rows)),
    more > 0 && button(`Show ${more} more`, showMore, { className: "more" }),
  );
}

const rowId = (table, row) => `${table.name} ${row.key}`;

function columnsOf(rows) {
  const used = [...values.keys()].filter(
    (column) => corpus.per && rows.some(({ cells }) => cells.has(column)),
  );
  const { true: dated = [], false: others = [] } = Object.groupBy(used, (column) =>
    isYear(values[column][0]),
  );
  return dated.length > COLUMNS_IN_VIEW ? [...dated.reverse(), ...others] : used;
}

function drawnTable(table, rows) {
  const columns = columnsOf(rows);
  const years = columns
    .map((column) => values[column][0])
    .filter(isYear)
    .sort((a, b) => a - b);
  const hasChart = years.length > 1;
  const hasInexact = rows.some(({ inexact }) => inexact);
  const darkest = rows.reduce(
    (most, { cells }) => Math.max(most, ...[...cells.values()].map(({ articles }) => articles)),
    1,
  );
  const uses = `${useNoun(table)}s`;
  const heading = (className, ...label) => element("th", { scope: "col", className }, label);
  const head = [
    heading("", "Name"),
    heading("bar", "Articles"),
    heading("uses", uses),
    hasInexact && heading("inexact", "Not exact"),
    hasChart && heading("chart", "Articles a year", small(`${years[0]} to ${years.at(-1)}`)),
    columns.map((column) =>
      heading(
        "per",
        element("span", { title: valueName(column) }, valueName(column)),
        small(`of ${grouped(values[column][1])}`),
      ),
    ),
  ];
  const drawnRow = (row) => {
    const link = (part, label, column) => {
      const id = rowId(table, row) + part;
      return button(label, () => openPanel(table, row, column, id), { id, ariaHasPopup: "dialog" });
    };
    // The row's name opens the same, so the keyboard need not stop here.
    const total = (className, label, content) => {
      const cell = labelled(className, label, content && link(` ${className}`, content));
      if (content) cell.firstChild.tabIndex = -1;
      return cell;
    };
    const perCell = (column) => {
      const articles = row.cells.get(column)?.articles;
      const cell = labelled(
        "per",
        valueName(column),
        articles && link(` ${column}`, grouped(articles), column),
      );
      if (articles) cell.style.setProperty("--share", `${10 + (50 * articles) / darkest}%`);
      return cell;
    };
    const isUnlinked = table.name !== "classes" && row.named.some(({ id }) => !id);
    return element(
      "tr",
      {},
      element(
        "th",
        { scope: "row" },
        link("", row.title),
        isUnlinked && [" ", badge("unlinked", "unlinked")],
      ),
      total("bar", "Articles", [bar(row.articles / table.rows[0].articles), grouped(row.articles)]),
      total("uses", uses, grouped(row.uses)),
      hasInexact && total("inexact", "not exact", row.inexact && grouped(row.inexact)),
      hasChart && element("td", { className: "chart" }, chart(table, row, years)),
      columns.map(perCell),
    );
  };
  const isWide =
    columns.length > COLUMNS_ON_PAPER ||
    columns.some((column) => valueName(column).length > LABEL_ON_PAPER);
  const className = `${isWide || isPhone.matches ? "wraps" : ""} ${hasChart ? "charted" : ""}`;
  return element(
    "table",
    { className },
    element("thead", {}, element("tr", {}, head)),
    element("tbody", {}, rows.map(drawnRow)),
  );
}

// Where a row takes several lines, each cell shows its own label.
function labelled(className, label, content) {
  const cell = element("td", { className }, content);
  cell.dataset.label = label;
  return cell;
}

// Shapes and not backgrounds, which printers leave out.
const bar = (share) =>
  shape(
    "svg",
    { width: Math.max(100 * share, 1), height: 12, "aria-hidden": true },
    shape("rect", { width: "100%", height: "100%" }),
  );

// Each to its own scale, to show its trend. A year's whole height takes the click.
function chart(table, row, years) {
  const cells = [...row.cells.values()].filter(({ column }) => isYear(values[column]?.[0]));
  const highest = Math.max(...cells.map(({ articles }) => articles));
  const bars = cells.map(({ column, articles }) => {
    const [x, height] = [values[column][0] - years[0], Math.max(articles / highest, 0.06)];
    const group = shape(
      "g",
      {},
      shape("title", {}, `${row.title}, ${valueName(column)}: ${counted(articles, "article")}`),
      shape("rect", { class: "reach", x, width: 1, height: 1 }),
      shape("rect", { x: x + 0.1, y: 1 - height, width: 0.8, height }),
    );
    group.onclick = () => openPanel(table, row, column, rowId(table, row));
    return group;
  });
  return shape(
    "svg",
    {
      viewBox: `0 0 ${years.at(-1) - years[0] + 1} 1`,
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    bars,
  );
}
