// The concepts that the page carries: their names, a search among them, and which ids exist.

const concepts = new Map();
// Those of which the page has only the id.
const unnamed = new Set();

function addConcepts(rows) {
  for (const [id, name, synonyms = [], formula, classes = []] of rows)
    concepts.set(id, { id, name, synonyms, formula, classes });
}

// Most concepts come with a name at most. Reading those would delay the page, so it waits.
function addRareConcepts() {
  let number = 0;
  for (const [index, gap] of lexicon.gaps.splice(0).entries()) {
    const id = `MESH:C${String((number += gap)).slice(1)}`;
    if (!lexicon.names[index]) unnamed.add(id);
    else if (!concepts.has(id)) addConcepts([[id, lexicon.names[index]]]);
  }
}

addConcepts(lexicon.rows);
addConcepts(gathered.rows);
// The pipeline's names come last, since a user's vocabulary may rename a concept.
for (const [id, name] of gathered.names) {
  const known = concepts.get(id);
  if (known && known.name !== name)
    Object.assign(known, { name, synonyms: [known.name, ...known.synonyms] });
  if (!known && !id.includes(",")) addConcepts([[id, name]]);
}

function conceptName(id) {
  if (!concepts.has(id)) addRareConcepts();
  return concepts.get(id)?.name ?? id;
}

const linkName = (kbId) => idsIn(kbId).map(conceptName).join(", ") || "no concept";
const inLexicon = (id) => concepts.has(id) || unnamed.has(id);

// For each doubtful name, the concepts that it may mean, each with its match.
const likely = new Map(gathered.likely.map(([name, matches]) => [name, new Map(matches)]));

// The lexicon writes NaCl as ClNa, and C2H5OH as C2H6O. Null for what is no plain formula.
function composition(formula) {
  if (!/^(?:[A-Z][a-z]?\d*)+$/.test(formula)) return null;
  const counts = new Map();
  for (const [, symbol, count] of formula.matchAll(/([A-Z][a-z]?)(\d*)/g)) {
    counts.set(symbol, (counts.get(symbol) ?? 0) + Number(count || 1));
  }
  return [...counts].sort().join();
}

// Case and charge tell short names apart: Co, CO and Co2+.
const SHORT_NAME = 5;
const symbols = (name) =>
  name
    .normalize("NFKC")
    .replace(/[‐-―−]/g, "-")
    .replace(/[\s()]/g, "");
const usualKey = (name) => (symbols(name).length > SHORT_NAME ? folded(name) : symbols(name));
let usualNames;

// What the linker takes the name for comes first. Then come whole names, formulas, names that
// start so, and names with all of the words.
function searchConcepts(query) {
  const wanted = folded(query);
  if (!wanted) return [];
  usualNames ??= Map.groupBy(lexicon.usual, ([name]) => usualKey(name));
  const usual = (usualNames.get(usualKey(query)) ?? []).map(([, id]) => id);
  const words = wanted.split(" ").map((word) => ` ${word.replace(/(?<=...)s$/, "")}`);
  const tests = [
    (key) => key.includes(`| ${wanted} |`),
    (key) => key.includes(`| ${wanted}`),
    (key) => words.every((word) => key.includes(word)),
  ];
  // MeSH files an ion under its element.
  const [, ion] = /^([A-Z][a-z]?)(?:\d?[+-]|[+-]\d|\+\+)$/.exec(symbols(query)) ?? [];
  const atoms = composition(ion ?? query.normalize("NFKD"));
  const hits = [];
  for (const concept of concepts.values()) {
    const hit = (order, matched = concept.name) => hits.push({ concept, matched, order });
    concept.key ??= searchKey([concept.name, ...concept.synonyms]);
    if (usual.includes(concept.id)) hit(usual.indexOf(concept.id) - usual.length - 1);
    else if (atoms && atoms === (concept.atoms ??= composition(concept.formula) ?? ""))
      hit(ion ? -1 : 0.5);
    else if (tests[2](concept.key)) {
      const tier = tests.findIndex((test) => test(concept.key));
      const keys = concept.key.slice(2, -2).split(" | ");
      const index = keys.findIndex((key) => tests[tier](`| ${key} |`));
      if (index >= 0)
        hit(2 * tier + (index > 0), [...new Set([concept.name, ...concept.synonyms])][index]);
    }
  }
  return hits.sort((a, b) => a.order - b.order || a.matched.length - b.matched.length);
}

// The ids that the page's server found in the whole lexicon, by query.
const served = new Map();
let isServed = Boolean(shared.lookup);

async function askServer(query) {
  try {
    const answer = await fetch(`${shared.lookup}?q=${encodeURIComponent(cut(query, 0))}`);
    const rows = (await answer.json()).concepts;
    addConcepts(rows);
    served.set(
      query,
      rows.map(([id]) => id),
    );
    isServed = true;
  } catch {
    // A saved copy has no server, and searches what it carries.
    isServed = false;
  }
}
