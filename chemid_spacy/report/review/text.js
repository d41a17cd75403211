// Drawing an article's text, and finding the way from what is drawn back to its offsets.

const SECTION_NAMES = new Map(
  Object.entries({
    INTRO: "Introduction",
    DISCUSS: "Discussion",
    CONCL: "Conclusions",
    FIG: "Figure",
    REF: "References",
    SUPPL: "Supplementary material",
    ABBR: "Abbreviations",
    CASE: "Case report",
    ACK_FUND: "Acknowledgements",
    AUTH_CONT: "Author contributions",
    COMP_INT: "Competing interests",
  }),
);
const WITHOUT_HEADINGS = ["FIG", "TABLE", "REF", "ABBR", "KEYWORD"];
const MAX_SUBHEADING = 100;

const nodeStarts = new WeakMap();
// Each paragraph and cell: its span, its element, and what was last drawn in it.
let slots = [];

function slot(tag, { start, end }) {
  slots.push({ start, end, box: element(tag, { dir: "auto" }) });
  return slots.at(-1).box;
}

function layOut(article) {
  slots = [];
  const { label, citation } = article;
  const source = [
    label !== citation.pmid && label !== citation.doi && label,
    ...citationParts(citation),
  ];
  const parts = [element("p", { className: "source" }, joined(source, " · "))];
  article.blocks.forEach((block, index, blocks) => {
    const { section, cells } = block;
    const before = blocks[index - 1];
    const text = textOf(article, block);
    const name = SECTION_NAMES.get(section) ?? (section.replaceAll("_", " ") || "Text");
    let tag = cells.length ? "tr" : blockTag(section, text, index, blocks.length);
    if (tag !== "h1" && section !== (before?.section ?? "")) {
      // A passage that only names its section is the heading itself.
      if (tag !== "tr" && text.toUpperCase() === name.toUpperCase()) tag = "h2";
      else parts.push(element("h2", {}, name));
    }
    if (tag === "tr") {
      if (!parts.at(-1).matches(".table") || before.table !== block.table) {
        parts.push(element("div", { className: "table" }, element("table", {})));
      }
      const row = element(
        "tr",
        {},
        cells.map(([start, end]) => slot("td", { start, end })),
      );
      parts.at(-1).firstChild.append(row);
      return;
    }
    const box = slot(tag, block);
    box.dataset.section = section;
    if (section !== "TABLE" || tag === "h2") return parts.push(box);
    // Where the input gives no rows, a line for each cell would fill many screens.
    if (!parts.at(-1).matches(".cells")) parts.push(element("div", { className: "cells" }));
    parts.at(-1).append(box);
  });
  fill(byId("text"), parts);
  byId("text").querySelectorAll("table").forEach(widenLoneCells);
}

// A row of one cell is a heading or a footnote, which would stretch the first column.
function widenLoneCells({ rows }) {
  const columns = [...rows].reduce((most, { cells }) => Math.max(most, cells.length), 1);
  for (const { cells } of rows) if (cells.length === 1) cells[0].colSpan = columns;
}

// Passages do not say whether they are headings, so a short one without a full stop counts.
function blockTag(section, text, index, count) {
  if (section === "TITLE") return "h1";
  if (index === count - 1 || WITHOUT_HEADINGS.includes(section)) return "p";
  if (index === 0 && !section && text.length <= MAX_HEADING) return "h1";
  return text.length <= MAX_SUBHEADING && !/[.:;!?]$/.test(text) ? "h3" : "p";
}

function drawMentions(article, mentions) {
  for (const each of slots) {
    const own = mentions.filter((mention) => overlap(mention, each));
    const drawn = own.map((mention) => outcomeKey(mention) + mention.status).join();
    if (drawn === each.drawn) continue;
    each.drawn = drawn;
    const scripts = article.scripts
      .map(([start, end, tag]) => ({ start, end, tag }))
      .filter((script) => overlap(script, each));
    const plain = (span) => textNode(article, span);
    const styled = (span) => wrapped(span, scripts, plain, ({ tag }) => element(tag, {}));
    fill(each.box, wrapped(each, own, styled, markFor));
  }
}

// Draws a span with `draw`, and puts what lies in each of `parts` into an element of its own.
function wrapped(span, parts, draw, wrapper) {
  const nodes = [];
  let reached = span.start;
  for (const part of parts) {
    const [start, end] = [Math.max(part.start, reached), Math.min(part.end, span.end)];
    if (start >= end) continue;
    nodes.push(draw({ start: reached, end: start }), fill(wrapper(part), draw({ start, end })));
    reached = end;
  }
  return [nodes, draw({ start: reached, end: span.end })];
}

function textNode(article, span) {
  if (span.start === span.end) return null;
  const node = new Text(textOf(article, span));
  nodeStarts.set(node, span.start);
  return node;
}

function markFor({ start, status, id, label, link }) {
  const title = label === COMPOUND_LABEL ? (link.fullName ?? "") : linkName(id);
  const mark = element("mark", { className: status, title });
  Object.assign(mark.dataset, { start, id, label });
  return mark;
}

function selectedSpan() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const nodes = document.createNodeIterator(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  let span = null;
  for (let node; (node = nodes.nextNode());) {
    if (!nodeStarts.has(node) || !range.intersectsNode(node)) continue;
    const start = nodeStarts.get(node);
    span ??= { start: start + (node === range.startContainer ? range.startOffset : 0) };
    span.end = start + (node === range.endContainer ? range.endOffset : node.length);
  }
  return span;
}
