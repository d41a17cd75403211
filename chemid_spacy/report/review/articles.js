// The articles that the page carries, as they were tagged. A span is a `start` and an `end`.

const NIL = "NIL";
const CHEMICAL = "CHEMICAL";
const COMPOUND_LABEL = "COMPOUND_LABEL";
const MAX_HEADING = 300;
const SNIPPET = 60;

const textOf = (article, { start, end }) => article.text.slice(start, end);
const spanKey = ({ start, end }) => `${start}-${end}`;
const sameSpan = (a, b) => a.start === b.start && a.end === b.end;
const overlap = (a, b) => a.start < b.end && b.start < a.end;
const idsIn = (kbId) => kbId.split(",").filter((id) => id !== NIL);
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const spansOf = (text, pattern) =>
  [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
// A cut by UTF-16 units may leave half a character.
const cut = (text, start, end) => text.slice(Math.max(start, 0), end).replace(/\p{Cs}/gu, "");

function entry(map, key, fresh) {
  if (!map.has(key)) map.set(key, fresh());
  return map.get(key);
}

// Files count characters, as Python does, where JavaScript counts UTF-16 units.
const toCharacters = ({ astral }, offset) => offset - astral.filter((at) => at < offset).length;
const toUnits = ({ astral }, offset) => astral.reduce((units, at) => units + (at < units), offset);

function readLink([ids, name, score, stage, candidates, label, match, fullName, substance]) {
  return { ids, name, score, stage, candidates, label, match, fullName, substance };
}

function readArticle(article, index) {
  const { id, digest, text } = article;
  const links = article.links.map(readLink);
  const blocks = article.blocks.map(([start, end, section, table, ...cells]) => ({
    start,
    end,
    section,
    table,
    cells,
  }));
  const readMention = ([start, end, number, confidence, doubt]) => {
    const link = links[number];
    return {
      start,
      end,
      id: link.ids.join(",") || NIL,
      label: link.label,
      link,
      confidence,
      doubt,
    };
  };
  const bySpan = (spans) => new Map(spans.map((span) => [spanKey(span), span]));
  const mentions = article.mentions.map(readMention);
  const opening = blocks.find(({ section }) => section === "TITLE") ?? blocks[0];
  const title = opening ? textOf(article, opening) : "";
  return Object.assign(article, {
    blocks,
    mentions,
    number: index + 1,
    key: id ?? digest,
    label: id || `Article ${index + 1}`,
    title: title.length > MAX_HEADING ? `${cut(title, 0, 120)}…` : title,
    tagged: bySpan(mentions),
    corrected: bySpan(article.corrected.map(readMention)),
    labels: article.labels.map(readMention),
    hidden: bySpan(article.hidden.map(([start, end]) => ({ start, end }))),
    places: new Map(article.places),
    astral: spansOf(text, /[\u{10000}-\u{10ffff}]/gu).map(({ start }) => start),
  });
}

function snippet(article, span, status) {
  const { text } = article;
  return element(
    "span",
    { className: "snippet" },
    span.start > SNIPPET && "…",
    cut(text, span.start - SNIPPET, span.start),
    element("mark", { className: status }, textOf(article, span)),
    cut(text, span.end, span.end + SNIPPET),
    span.end + SNIPPET < text.length && "…",
  );
}

const [shared] = blocksOf("shared");
const [lexicon, gathered] = await Promise.all(shared.concepts.map(unpack));
const articles = blocksOf("article").map(readArticle);
const articlesByKey = Map.groupBy(articles, ({ key }) => key);
