// The counts that the page carries. Each table is there twice if it can show only the drugs.

const corpus = await unpack(blocksOf("shared")[0]);
const { values } = corpus;
const tables = blocksOf("table");

const isYear = (value) =>
  /year/i.test(corpus.per) && Number.isInteger(value) && value >= 1600 && value < 2200;
const valueName = (column) => String(values[column][0] ?? `no ${corpus.per}`);
const useNoun = ({ name }) => (name === "pairs" ? "sentence" : "mention");

function readRow(row) {
  const named = row.named.map(([id, name, synonyms, substance]) => ({
    id,
    name,
    synonyms,
    substance: corpus.substances[substance],
  }));
  const cells = row.cells.map(([column, articles, uses, quotes]) => [
    column,
    { column, articles, uses, quotes },
  ]);
  return {
    ...row,
    named,
    title: named.map(({ name }) => name).join(" + "),
    cells: new Map(cells),
    terms: () => [
      ...named.flatMap(({ id, name }) => [id ?? "", name]),
      ...row.forms,
      row.details.labels ?? "",
    ],
    synonyms: () => named.flatMap(({ synonyms }) => synonyms),
  };
}

for (const table of tables) Object.assign(table, { rows: [], shown: corpus.top });
for (const [number, rows] of await Promise.all(blocksOf("rows").map(unpack)))
  tables[number].rows.push(...rows.map(readRow));
