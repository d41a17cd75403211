// Writing a correction as a line of the file. docs/review.md describes the keys.

const CONTEXT_SIZES = [40, 80, 160, 320];

const asLine = (fields) => parsed(JSON.stringify(fields));

// An `outcome` is an `action`, with an `id` and a `label` unless it rejects.
function correctionLine(article, span, { action, id, label }, scope) {
  const link = action !== "reject" && { id, ...(label !== CHEMICAL && { label }) };
  const what = { text: textOf(article, span), ...link };
  if (scope === "everywhere") return asLine({ action, scope, ...what });
  // Where two texts share an id, only the digest can tell which is meant.
  const isAlone = articlesByKey.get(article.key).every(({ digest }) => digest === article.digest);
  const exact = { start: toCharacters(article, span.start), digest: article.digest };
  const around = isAlone && surroundings(article, span);
  return asLine({ action, scope, article: article.key, ...what, ...around, ...exact });
}

// Each side is long enough to tell this occurrence from the others, if any length can.
function surroundings(article, span) {
  const { text } = article;
  const pattern = new RegExp(textOf(article, span).split(/\s+/).map(escaped).join("\\s+"), "g");
  const others = spansOf(text, pattern).filter((other) => !overlap(other, span));
  const telling = (side) => {
    const isTelling = (size) => others.every((other) => side(other, size) !== side(span, size));
    return side(span, CONTEXT_SIZES.find(isTelling) ?? CONTEXT_SIZES.at(-1));
  };
  return {
    before: telling(({ start }, size) => cut(text, start - size, start)),
    after: telling(({ end }, size) => cut(text, end, end + size)),
    occurrence: [others.filter(({ start }) => start < span.start).length + 1, others.length + 1],
  };
}

// It lists the mentions, so that they stay as checked whatever model tags the article next.
function doneMark(article, lines) {
  const mentions = standing(applyCorrections(article, lines)).map(({ start, end, id, label }) => [
    toCharacters(article, start),
    toCharacters(article, end),
    id,
    label,
  ]);
  return asLine({ action: "done", article: article.key, digest: article.digest, mentions });
}

function goldRecord(article) {
  const mentions = standing(reviewed(article).all).map(({ start, end, text, id, label }) => ({
    start: toCharacters(article, start),
    end: toCharacters(article, end),
    text,
    type: label,
    ids: id === NIL ? [] : id.split(","),
  }));
  return JSON.stringify({ id: article.label, text: article.text, mentions });
}
