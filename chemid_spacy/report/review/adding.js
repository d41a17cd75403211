// Adding a missed mention and moving a boundary: from a selection, or by keyboard alone.

const MAX_NAME = 1000;
// White space to Python as well, which a mention may not start or end with.
const PRINTED = /[^\s\x1c-\x1f\x85](?:.*[^\s\x1c-\x1f\x85])?/su;
const WORD = /\p{L}[\p{L}\p{M}]*|\p{N}+|[^\s\x1c-\x1f\x85]/gu;

// The span less its white space, if it can be a mention: it lies in one paragraph or cell.
function asName(article, span) {
  const found = span && PRINTED.exec(textOf(article, span));
  if (!found || found[0].length > MAX_NAME) return null;
  const start = span.start + found.index;
  const end = start + found[0].length;
  return slots.some((each) => each.start <= start && end <= each.end) ? { start, end } : null;
}

const mentionsAt = (span) =>
  standing(reviewed(reader.article).all).filter((each) => overlap(each, span));

// A new mention gets a link of its own, also where it takes the place of others.
function addSpan(span) {
  getSelection().removeAllRanges();
  // It belongs to no chemical that the curator was stepping through.
  if (reader.group !== "check") select("all", reader.here, reader.isOpen);
  const [old] = mentionsAt(span);
  if (!old || !sameSpan(old, span)) return relinkMention(span, replacing(span));
  showAll(true);
  select("all", old);
}

function replacing(span) {
  const names = mentionsAt(span).map(({ text }) => `“${text}”`);
  return names.length ? `in place of ${names.join(" and ")}` : "";
}

function moveTo(mention, span) {
  getSelection().removeAllRanges();
  Object.assign(reader, { here: { ...reader.here, ...span }, isOpen: true });
  moveMention(reader.article, mention, span);
}

function moveBoundary(mention, side, direction) {
  const { article } = reader;
  const edges = spansOf(article.text, WORD).map((word) => word[side]);
  const edge =
    direction > 0
      ? edges.find((at) => at > mention[side])
      : edges.findLast((at) => at < mention[side]);
  const span =
    edge !== undefined && asName(article, { start: mention.start, end: mention.end, [side]: edge });
  if (span && !mention.rejected) moveTo(mention, span);
}

function addMention() {
  const { article, here } = reader;
  const selected = asName(article, selectedSpan());
  if (selected) return addSpan(selected);
  const search = (query) => {
    const pattern = new RegExp(query.split(/\s+/).map(escaped).join("\\s+"), "giu");
    const tagged = new Set(standing(reviewed(article).mentions).map(spanKey));
    const spans = (query ? spansOf(article.text, pattern) : []).filter(
      (span) => !tagged.has(spanKey(span)),
    );
    // Free places come first, then whole words, and those from the reader's place onwards.
    const isPart = ({ start, end }) =>
      /\p{L}/u.test(cut(article.text, start - 1, start) + cut(article.text, end, end + 1));
    const order = (span) =>
      4 * Boolean(replacing(span)) + 2 * isPart(span) + (span.start < (here?.start ?? 0));
    const nearest = spans
      .map((span) => ({ ...span, order: order(span) }))
      .sort((a, b) => a.order - b.order)
      .slice(0, MAX_CHOICES);
    return {
      note: query
        ? `${counted(spans.length, "place")} in this article.`
        : "Or select it in the text.",
      rows: nearest
        .map((span) => asName(article, span))
        .filter(Boolean)
        .map((span) => ({
          content: [snippet(article, span, "added"), replacing(span) && small(replacing(span))],
          act: () => addSpan(span),
          deliberate: Boolean(replacing(span)),
        })),
    };
  };
  openChooser({ title: "Add a mention", hint: "The name, as the text has it", search });
}

function offerSelection() {
  const offer = byId("use-selection");
  const span = reader && asName(reader.article, selectedSpan());
  const under = span ? mentionsAt(span) : [];
  const old = under.find((each) => each === presentMention()) ?? under[0];
  offer.hidden = !span || (old && sameSpan(old, span));
  if (offer.hidden) return;
  offer.textContent = `${old ? "Move the boundary to" : "Add"} “${textOf(reader.article, span)}”`;
  offer.onclick = () => {
    if (reader.group !== "check") select("all", reader.here, reader.isOpen);
    if (old) moveTo(old, span);
    else addSpan(span);
  };
}

document.addEventListener("selectionchange", offerSelection);
// A press would otherwise end the selection before the click.
for (const id of ["use-selection", "add"]) byId(id).onmousedown = (event) => event.preventDefault();
byId("add").onclick = addMention;
