// Filtering a list by what is typed, whatever its case, accents, punctuation or Greek letters.

const RESPELLED = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  δ: "delta",
  ε: "epsilon",
  κ: "kappa",
  ω: "omega",
  sulph: "sulf",
  oestr: "estr",
  haem: "hem",
};
const MAX_NAME_WORDS = 6;

const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[α-ω]|sulph|oestr|haem/g, (letters) => RESPELLED[letters] ?? letters)
    .replace(/\p{M}/gu, "")
    .match(/\p{L}+|\p{N}+/gu)
    ?.join(" ") ?? "";

// Each name stands between bars, so one search of the string tests them all.
const searchKey = (names) => `| ${[...new Set(names)].map(folded).join(" | ")} |`;

// An entry gives its `terms` and its `synonyms`, and must hold every name and word of the query.
// Whole words come first, so that "iron" does not find "environmental". A synonym counts only
// from its start, so that "calcium" does not find atorvastatin by "atorvastatin calcium".
function matching(entries, query) {
  const words = query
    .split(/\s+|[,;](?=\p{L}{2})/u)
    .map(folded)
    .filter(Boolean);
  if (words.length)
    for (const each of entries) {
      each.termKey ??= searchKey(each.terms());
      each.nameKey ??= each.termKey + searchKey(each.synonyms());
    }
  const isName = (phrase) => entries.some(({ nameKey }) => nameKey.includes(`| ${phrase} |`));
  let found = entries;
  while (words.length) {
    let length = Math.min(words.length, MAX_NAME_WORDS);
    while (length > 1 && !isName(words.slice(0, length).join(" "))) length -= 1;
    const phrase = words.splice(0, length).join(" ");
    if (phrase === "and" && found !== entries) continue;
    const tests = [
      ({ termKey, nameKey }) =>
        termKey.includes(` ${phrase} `) || nameKey.includes(`| ${phrase} |`),
      ({ termKey, nameKey }) => termKey.includes(` ${phrase}`) || nameKey.includes(`| ${phrase}`),
      ({ termKey }) => termKey.includes(phrase),
    ];
    found = found.filter(tests.find((test) => entries.some(test)) ?? tests[0]);
  }
  return found;
}
