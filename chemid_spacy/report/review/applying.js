// What corrections do to an article's mentions. Tagging does the same in
// article/corrections/applying.py, and a test holds the two together.
// A mention has a span, an `id` and a `label`, and perhaps the line it was corrected `by`.

const linesByArticle = new WeakMap();

// Python has looked for the places of the lines that came with the page.
function placeOf(article, line) {
  if (line.article !== article.key) return null;
  if (carried.has(line.source)) {
    const place = article.places.get(line.source);
    return place && { start: place[0], end: place[1] };
  }
  if (line.digest !== article.digest) return null;
  const start = toUnits(article, line.start ?? 0);
  return { start, end: start + (line.text ?? "").length };
}

function linesFor(article, lines) {
  if (!linesByArticle.has(lines)) {
    linesByArticle.set(
      lines,
      Map.groupBy(lines, (line) => line.article ?? null),
    );
  }
  const groups = linesByArticle.get(lines);
  const own = (groups.get(article.key) ?? []).filter((line) => placeOf(article, line));
  return [...(groups.get(null) ?? []), ...own];
}

// Wider scopes go first, so that the narrower wins. The done mark has the last word.
// A rejected mention stays in the list, since a narrower correction may bring it back.
function applyCorrections(article, lines) {
  const {
    done = [],
    mention = [],
    ...wide
  } = Object.groupBy(linesFor(article, lines), ({ action, scope }) =>
    action === "done" ? action : scope,
  );
  const state = [...article.mentions];
  for (const rules of [wide.everywhere ?? [], wide.article ?? []]) {
    applyToNames(article, state, new Map(rules.map((rule) => [rule.text, rule])));
  }
  for (const line of mention) applyToMention(state, line, placeOf(article, line));
  for (const line of done) freeze(article, state, line);
  return state;
}

function applyToNames(article, state, rules) {
  state.forEach((mention, index) => {
    const by = rules.size && rules.get(textOf(article, mention));
    if (by)
      state[index] = { ...mention, id: by.id ?? mention.id, by, rejected: by.action === "reject" };
  });
  for (const by of rules.values()) {
    if (by.action !== "add") continue;
    for (const span of wholeWords(article, by.text)) {
      const isInside = (held) =>
        span.start <= held.start && held.end <= span.end && !sameSpan(held, span);
      if (state.every((held) => held.rejected || !overlap(held, span) || isInside(held))) {
        put(state, { ...span, id: by.id, label: by.label, by });
      }
    }
  }
}

function wholeWords(article, name) {
  const pattern = () => new RegExp(`(?<![\\p{L}\\p{N}])${escaped(name)}(?![\\p{L}\\p{N}])`, "gu");
  article.words ??= new Map();
  return entry(article.words, name, () =>
    article.text.includes(name) ? spansOf(article.text, pattern()) : [],
  );
}

function applyToMention(state, by, span) {
  if (by.action !== "reject") return put(state, { ...span, id: by.id, label: by.label, by });
  const index = state.findIndex((mention) => sameSpan(mention, span));
  if (index >= 0) state[index] = { ...state[index], by, rejected: true };
}

function freeze(article, state, by) {
  const frozen = by.mentions.map(([start, end, id, label]) => ({
    start: toUnits(article, start),
    end: toUnits(article, end),
    id,
    label,
    by,
  }));
  const missing = new Map(frozen.map((mention) => [outcomeKey(mention), mention]));
  // The page that the mark was made on may not have shown the other labels.
  const checked = new Set([CHEMICAL, ...frozen.map(({ label }) => label)]);
  state.forEach((mention, index) => {
    if (!mention.rejected && checked.has(mention.label) && !missing.delete(outcomeKey(mention))) {
      state[index] = { ...mention, by, rejected: true };
    }
  });
  for (const mention of missing.values()) put(state, mention);
}

function put(state, mention) {
  const first = state.findLastIndex(({ end }) => end <= mention.start) + 1;
  let last = first;
  while (state[last]?.start < mention.end) last += 1;
  state.splice(first, last - first, mention);
}

const outcomeKey = (mention) => `${spanKey(mention)} ${mention.label} ${mention.id}`;
const standing = (mentions) => mentions.filter(({ rejected }) => !rejected);
const doneLine = (article, lines) =>
  linesFor(article, lines).find(({ action }) => action === "done");
