// An article under the present corrections: its statuses, its ranking, and what to check first.

const asTagged = (article, mention) => article.tagged.get(spanKey(mention));

// What the pipeline said of this span with this id. A new link must not show the old one's facts.
function saidOf(article, mention) {
  if (mention.label === COMPOUND_LABEL) return mention.link;
  const said = [asTagged(article, mention), article.corrected.get(spanKey(mention))];
  return said.find((each) => each?.id === mention.id)?.link;
}

const meantName = (article, mention) =>
  asTagged(article, mention)?.link.fullName ?? textOf(article, mention);

function matchOf(article, mention) {
  const [{ id }, name] = [mention, meantName(article, mention)];
  const isHeading = name.toLowerCase() === conceptName(id).toLowerCase();
  return saidOf(article, mention)?.match ?? likely.get(name)?.get(id) ?? (isHeading && "exact");
}

// What the curator corrects on this page stays in view, whatever the filter.
function isHidden(article, { by, ...span }) {
  const isNew = by && !carried.has(by.source);
  return !article.showsAll && !isNew && article.hidden.has(spanKey(span));
}

function statusOf(article, mention, done) {
  const tagged = asTagged(article, mention);
  if (mention.rejected) return "rejected";
  if (mention.by) return !tagged ? "added" : tagged.id === mention.id ? "confirmed" : "relinked";
  if (mention.id === NIL) return "unlinked";
  return tagged.doubt > shared.doubtfulAbove && !done ? "doubtful" : "linked";
}

const mostDoubtfulFirst = (a, b) => b.doubt - a.doubt || a.start - b.start;

function reviewed(article) {
  if (article.review?.lines === store.lines) return article.review;
  const done = Boolean(doneLine(article, store.lines));
  const all = applyCorrections(article, store.lines).map((mention) => ({
    ...mention,
    text: textOf(article, mention),
    status: statusOf(article, mention, done),
    doubt: asTagged(article, mention)?.doubt ?? 0,
  }));
  const mentions = all.filter((mention) => !isHidden(article, mention));
  const labels = article.labels
    .filter((label) => !all.some((mention) => overlap(mention, label)))
    .map((label) => ({ ...label, text: textOf(article, label), status: "label" }));
  const unchecked = done ? [] : mentions.filter(({ by }) => !by).sort(mostDoubtfulFirst);
  // One look settles all of a name's mentions, so a name counts once.
  const names = [...Map.groupBy(unchecked, ({ text }) => text).values()];
  return (article.review = {
    lines: store.lines,
    done,
    all,
    mentions,
    labels,
    marks: [...mentions, ...labels].sort((a, b) => a.start - b.start),
    chemicals: rankChemicals(article, standing(mentions)),
    toCheck: unchecked.filter(({ doubt }) => doubt > shared.doubtfulAbove),
    worth: done ? -1 : names.reduce((sum, [{ doubt }]) => sum + doubt, 0),
  });
}

// As `doc._.chemicals` has them: one for each id, and for each unlinked name.
function rankChemicals(article, mentions) {
  const chemicals = new Map();
  for (const mention of mentions) {
    const [, weight] = article.weights.findLast(([start]) => start <= mention.start);
    for (const id of mention.id === NIL ? [null] : idsIn(mention.id)) {
      const key = id === null ? `name:${mention.text}` : `id:${id}`;
      const name = id === null ? mention.text : conceptName(id);
      const chemical = entry(chemicals, key, () => ({ key, id, name, mentions: [], weight: 0 }));
      chemical.mentions.push(mention);
      chemical.weight += weight;
    }
  }
  return [...chemicals.values()].sort((a, b) => Math.round(1e6 * (b.weight - a.weight)));
}

const mostWorthFirst = (a, b) => reviewed(b).worth - reviewed(a).worth;
