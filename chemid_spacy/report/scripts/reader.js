// One article: its text, its ranked chemicals, and stepping through a group of mentions.

const SECTION_NAMES = new Map(Object.entries({
  INTRO: "Introduction", DISCUSS: "Discussion", CONCL: "Conclusions", FIG: "Figure",
  REF: "References", SUPPL: "Supplementary material", ABBR: "Abbreviations", CASE: "Case report",
  ACK_FUND: "Acknowledgements", AUTH_CONT: "Author contributions", COMP_INT: "Competing interests",
}));
const WITHOUT_HEADINGS = ["FIG", "TABLE", "REF", "ABBR", "KEYWORD"];
const MAX_SUBHEADING = 100;

// `group` is a chemical, `all` or `toCheck`; `marks` and `buttons` map data to its elements.
let reader = null;

function showArticle(article, chemical) {
  const all = { name: "All mentions", mentions: article.mentions };
  const toCheck = { name: "To check", mentions: [] };
  reader = { article, all, toCheck, group: all, mention: null, marks: new Map() };
  const source = element("p", { className: "source" }, article.label);
  const blocks = withCellsGathered(article.passages.flatMap(passageElements));
  fill(byId("text"), source, blocks).scrollTo(0, 0);
  byId("text").focus();
  showStatuses();
  byId("groups").scrollTo(0, 0);
  if (chemical) choose(chemical);
}

function passageElements(passage, index, passages) {
  const { section, parts } = passage;
  const text = passageText(passage);
  const tag = passageTag(section, text, index, passages.length);
  const content = parts.map((part) => (isText(part) ? part : markFor(part)));
  const body = element(tag, { dir: "auto" }, content);
  body.dataset.section = section;
  const opensSection = tag !== "h1" && section !== (passages[index - 1]?.section ?? "");
  const name = SECTION_NAMES.get(section) ?? (section.replaceAll("_", " ") || "Text");
  if (!opensSection) return body;
  // A passage that only names its section is the heading itself.
  if (text.toUpperCase() === name.toUpperCase()) return element("h2", {}, content);
  return [element("h2", {}, name), body];
}

// Each cell is a passage and rows are not known. A line for each would fill many screens.
function withCellsGathered(blocks) {
  const gathered = [];
  for (const block of blocks) {
    if (block.dataset.section !== "TABLE") {
      gathered.push(block);
      continue;
    }
    if (!gathered.at(-1)?.matches(".cells")) gathered.push(element("div", { className: "cells" }));
    gathered.at(-1).append(block);
  }
  return gathered;
}

// Passages do not say whether they are headings, so a short one without a full stop counts.
function passageTag(section, text, index, count) {
  if (section === "TITLE") return "h1";
  if (index === count - 1 || WITHOUT_HEADINGS.includes(section)) return "p";
  if (index === 0 && !section && text.length <= MAX_HEADING) return "h1";
  return text.length <= MAX_SUBHEADING && !/[.:;!?]$/.test(text) ? "h3" : "p";
}

function markFor(mention) {
  const onclick = () => {
    const staysInGroup = reader.group !== reader.all && reader.group.mentions.includes(mention);
    const chemical = reader.article.chemicals.find(({ mentions }) => mentions.includes(mention));
    select(staysInGroup ? reader.group : chemical, mention);
  };
  const title = mention.link.ids.map(conceptName).join(", ");
  reader.marks.set(mention, element("mark", { onclick, title }, mention.link.text));
  return reader.marks.get(mention);
}

// Redraws all that a correction can change. The ranking stays, so the list does not jump.
function showStatuses() {
  const { article, all, toCheck } = reader;
  toCheck.mentions = article.mentions.filter(needsCheck);
  for (const [mention, mark] of reader.marks) mark.className = statusOf(mention);
  const groups = [all, toCheck, ...article.chemicals];
  reader.buttons = new Map(groups.map((group) => [group, groupButton(group)]));
  const buttons = [...reader.buttons.values()];
  const none = element("p", { className: "empty" }, "No chemicals found.");
  const heading = element("h2", {}, counted(article.chemicals.length, "chemical"), ", by rank");
  fill(byId("groups"), all.mentions.length ? buttons.toSpliced(2, 0, heading) : none);
  select(reader.group, reader.mention);
}

function groupButton(group) {
  const { name, mentions } = group;
  const count = element("span", { className: "count" }, String(mentions.length));
  const details = group.key && [chemicalNote(group), ticks(mentions)];
  const label = [element("b", {}, name), count, details];
  return button(label, () => choose(group), { disabled: !mentions.length, ariaPressed: false });
}

function chemicalNote({ id, mentions }) {
  const statuses = mentions.map(statusOf);
  const status = ["doubtful", "unlinked", "rejected", "relinked"].find((s) => statuses.includes(s));
  const count = statuses.filter((each) => each === status).length;
  const flag = status && badge(status, count < mentions.length ? `${count} ${status}` : status);
  return element("span", { className: "note" }, small(id ?? "No concept"), flag);
}

// Where in the article the mentions fall.
function ticks(mentions) {
  const strip = byId("ticks").content.firstElementChild.cloneNode(true);
  const tick = ({ position }) => `M${(100 * position / reader.article.length).toFixed(1)} 0v1`;
  strip.firstChild.setAttribute("d", mentions.map(tick).join(""));
  return strip;
}

// Choosing the present group again moves on to its next mention.
function choose(group) {
  if (group === reader.group) step(1);
  else if (group.mentions.length) select(group, group.mentions[0]);
}

// Goes by order in the text, since a correction takes the present mention out of `toCheck`.
function step(direction, group = reader.group) {
  const { mentions } = group;
  const here = reader.mention?.order ?? -1;
  const target = direction > 0
    ? mentions.find(({ order }) => order > here) ?? mentions[0]
    : mentions.findLast(({ order }) => order < here) ?? mentions.at(-1);
  if (target) select(group, target);
}

function stepChemical(direction) {
  const { chemicals } = reader.article;
  const next = chemicals[Math.max(chemicals.indexOf(reader.group) + direction, 0)];
  if (next && next !== reader.group) choose(next);
}

function select(group, mention) {
  for (const mark of byId("text").querySelectorAll(".chosen")) mark.classList.remove("chosen");
  reader.marks.get(reader.mention)?.removeAttribute("aria-current");
  reader.buttons.get(reader.group).ariaPressed = false;
  Object.assign(reader, { group, mention });
  byId("inspector").classList.toggle("open", Boolean(mention));
  if (!mention) return;

  if (group.key) for (const each of group.mentions) reader.marks.get(each).classList.add("chosen");
  reader.marks.get(mention).ariaCurrent = true;
  reader.buttons.get(group).ariaPressed = true;
  const place = group.mentions.indexOf(mention) + 1;
  const total = group.mentions.length;
  const progress = place ? `${place} of ${total}` : `${total} left`;
  byId("position").textContent = `${group.name} · ${progress}`;
  showCard(mention);
  byId("inspector").scrollTo(0, 0);
  reader.buttons.get(group).scrollIntoView({ block: "nearest", inline: "nearest" });
  reveal(reader.marks.get(mention));
}

function reveal(mark) {
  const [box, view] = [mark, byId("text")].map((each) => each.getBoundingClientRect());
  if (box.top < view.top || box.bottom > view.bottom - 20) mark.scrollIntoView({ block: "center" });
}

const closeMention = () => select(reader.all, null);

byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
byId("close").onclick = closeMention;
addEventListener("corrections", () => reader && showStatuses());
