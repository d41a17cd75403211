// One article, and the reader's place in it.

// `group` is a key. `here` is the last span visited and its doubt, which outlast its mention and
// its card. An article keeps its reader, to come back to.
let reader = null;

const presentGroup = () => groupsOf(reader.article).find(({ key }) => key === reader.group);
const presentMention = () =>
  reader.isOpen && reviewed(reader.article).marks.find((each) => sameSpan(each, reader.here));

function showArticle(article, groupKey) {
  reader = article.reader ??= { article, group: "all", rank: -1, here: null, isOpen: false };
  const { scrollTop = 0 } = reader;
  layOut(article);
  byId("text").focus();
  byId("groups").scrollTo(0, 0);
  redraw();
  byId("text").scrollTo(0, scrollTop);
  if (groupKey) enterGroup(groupKey);
}

function leaveArticle() {
  if (reader) reader.scrollTop = byId("text").scrollTop;
  reader = null;
}

function redraw() {
  const { article } = reader;
  const { marks, done } = reviewed(article);
  byId("done").ariaPressed = done;
  Object.assign(byId("show-all"), {
    hidden: !article.hidden.size,
    ariaPressed: Boolean(article.showsAll),
    textContent: `${grouped(article.hidden.size)} filtered out`,
  });
  drawMentions(article, marks);
  keepingFocus(() => drawGroups(article, choose), byId("text"));
  select(reader.group, reader.here, reader.isOpen);
}

function showAll(showsAll) {
  Object.assign(reader.article, { showsAll, review: null });
  redraw();
}

// Choosing the present group again moves on to its next mention.
function choose(key) {
  if (key === reader.group && reader.here) step(1);
  else enterGroup(key);
}

function enterGroup(key) {
  const first = groupsOf(reader.article).find((group) => group.key === key)?.mentions[0];
  if (first) select(key, first);
}

// Goes by order and not by index, since a correction can take the present mention out of its group.
function step(direction) {
  const { key, mentions } = presentGroup() ?? groupsOf(reader.article)[0];
  const order = key === "check" ? mostDoubtfulFirst : (a, b) => a.start - b.start;
  const { here } = reader;
  const ahead = here ? mentions.filter((each) => direction * order(each, here) > 0) : [];
  const target = (ahead.length ? ahead : mentions).at(direction > 0 ? 0 : -1);
  if (target) select(key, target);
}

function stepChemical(direction) {
  // When a chemical has left the list, the next one has taken its rank.
  const rank = reader.rank + (presentGroup() || direction < 0 ? direction : 0);
  const next = reviewed(reader.article).chemicals[Math.max(rank, 0)];
  if (next && next.key !== reader.group) choose(next.key);
}

function select(groupKey, span, isOpen = true) {
  const here = span && { start: span.start, end: span.end, doubt: span.doubt ?? 1 };
  Object.assign(reader, { group: groupKey, here, isOpen: isOpen && Boolean(here) });
  const [group, mention] = [presentGroup(), presentMention()];
  if (group) reader.rank = reviewed(reader.article).chemicals.indexOf(group);
  const chosen = new Set(
    mention && reader.rank >= 0 ? group?.mentions.map(({ start }) => start) : [],
  );
  for (const mark of byId("text").querySelectorAll("mark")) {
    const start = Number(mark.dataset.start);
    mark.classList.toggle("chosen", chosen.has(start));
    mark.ariaCurrent = start === mention?.start || null;
  }
  for (const each of byId("groups").querySelectorAll("button")) {
    each.ariaPressed = Boolean(mention) && each.id === `group ${groupKey}`;
  }
  byId("inspector").classList.toggle("open", Boolean(mention));
  keepingFocus(() => fill(byId("card"), mention && card(reader.article, mention)), byId("text"));
  if (!mention) return;

  const { name, mentions } = group ?? { name: "This chemical", mentions: [] };
  const place = mentions.indexOf(mention) + 1;
  const progress = place ? `${place} of ${mentions.length}` : `${mentions.length} left`;
  fill(byId("position"), element("span", {}, name), ` · ${progress}`);
  byId(`group ${groupKey}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  reveal(byId("text").querySelector("[aria-current]"));
}

function reveal(mark) {
  const [box, view] = [mark, byId("text")].map((each) => each.getBoundingClientRect());
  const isOut = box.top < view.top || box.bottom > view.bottom - 20;
  mark.scrollIntoView({ block: isOut ? "center" : "nearest", inline: "nearest" });
}

function selectMark(mark) {
  const { marks } = reviewed(reader.article);
  const mention = marks.find(({ start }) => start === Number(mark.dataset.start));
  const holdsIt = (group) => group && group.key !== "all" && group.mentions.includes(mention);
  const others = groupsOf(reader.article).filter(({ key }) => key !== "check");
  select([presentGroup(), ...others].find(holdsIt)?.key ?? "all", mention);
}

function closeMention() {
  if (byId("inspector").contains(document.activeElement))
    byId("text").focus({ preventScroll: true });
  select(reader.group, reader.here, false);
}

function correctHere(span, outcome) {
  Object.assign(reader, {
    here: { ...reader.here, start: span.start, end: span.end },
    isOpen: true,
  });
  correctMention(reader.article, span, outcome);
}

const confirmMention = (mention) => correctHere(mention, { ...outcomeOf(mention), action: "link" });
const rejectMention = (mention) => mention.rejected || correctHere(mention, { action: "reject" });

byId("text").onclick = ({ target }) => target.closest("mark") && selectMark(target.closest("mark"));
byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
byId("close").onclick = closeMention;
byId("show-all").onclick = () => showAll(!reader.article.showsAll);
byId("done").onclick = () => toggleDone(reader.article);
