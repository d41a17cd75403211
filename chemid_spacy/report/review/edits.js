// The curator's edits. Each takes the lines of the file and gives the new ones.

const isDoneMark = ({ action }) => action === "done";
const outcomeOf = ({ rejected, id, label }) => ({
  action: rejected ? "reject" : "link",
  id,
  label,
});

function without(article, lines, isUnwanted) {
  const unwanted = new Set(linesFor(article, lines).filter(isUnwanted));
  return lines.filter((line) => !unwanted.has(line));
}

function withoutCovered(article, lines, span, rejects) {
  return without(article, lines, (line) => {
    if (line.scope !== "mention") return false;
    const place = placeOf(article, line);
    return sameSpan(place, span) || (!rejects && line.action !== "reject" && overlap(place, span));
  });
}

function mentionLine(article, span, outcome) {
  const action = asTagged(article, span) ? "link" : "add";
  return correctionLine(article, span, { ...outcome, action }, "mention");
}

// Changes one span and no other: a mention that a dropped line had covered stays away.
function withMention(article, lines, span, outcome) {
  const rejects = outcome.action === "reject";
  const kept = withoutCovered(article, lines, span, rejects);
  const next = rejects ? kept : [...kept, mentionLine(article, span, outcome)];
  const wanted = new Set(standing(applyCorrections(article, lines)).map(spanKey));
  if (rejects) wanted.delete(spanKey(span));
  else wanted.add(spanKey(span));
  const unwanted = standing(applyCorrections(article, next)).filter(
    (each) => !wanted.has(spanKey(each)),
  );
  const rejection = (each) => correctionLine(article, each, { action: "reject" }, "mention");
  return [...next, ...unwanted.map(rejection)];
}

// For each line that a moved boundary wrote, the corrections that it covers.
const covered = new Map();

// Takes the last move back first, so that a neighbour which it had covered returns as it was.
function withMove(article, lines, mention, span) {
  const wasMoved = covered.has(mention.by);
  const others = wasMoved ? lines.filter((line) => line !== mention.by) : lines;
  const isFree = (line) =>
    withoutCovered(article, others, placeOf(article, line), line.action === "reject").length ===
    others.length;
  const unmoved = [...others, ...(covered.get(mention.by) ?? []).filter(isFree)];
  const held = standing(applyCorrections(article, unmoved)).map(outcomeKey);
  if (wasMoved && held.includes(outcomeKey({ ...mention, ...span }))) return unmoved;
  const kept = withoutCovered(article, unmoved, span, false);
  const line = mentionLine(article, span, outcomeOf(mention));
  covered.set(
    line,
    unmoved.filter((each) => !kept.includes(each)),
  );
  return [...kept, line];
}

function withName(article, lines, span, outcome, scope) {
  const line = correctionLine(article, span, outcome, scope);
  return [...without(article, lines, (old) => old.scope === scope && old.text === line.text), line];
}

// What only the done mark held in place, as after a new model, becomes corrections of its own.
function reopened(article, lines) {
  const held = applyCorrections(article, lines).filter(({ by }) => by && isDoneMark(by));
  const keep = (all, mention) => withMention(article, all, mention, outcomeOf(mention));
  return held.reduce(keep, without(article, lines, isDoneMark));
}

const markedDone = (article, lines) => [...lines, doneMark(article, lines)];

// A done article that is edited stays done, with the edit.
function edited(article, edit) {
  if (!doneLine(article, store.lines)) return edit(store.lines);
  return markedDone(article, edit(reopened(article, store.lines)));
}

function correctMention(article, span, outcome) {
  commit(
    edited(article, (lines) => withMention(article, lines, span, outcome)),
    { article, span },
  );
}

function moveMention(article, mention, span) {
  commit(
    edited(article, (lines) => withMove(article, lines, mention, span)),
    { article, span: mention },
  );
}

function toggleDone(article) {
  // The mark vouches for the mentions that a filter hides too, so the curator must see them.
  article.showsAll = true;
  commit((doneLine(article, store.lines) ? reopened : markedDone)(article, store.lines), {
    article,
  });
}

function removeLine(line, article) {
  const drop = (lines) => lines.filter((each) => each !== line);
  if (!article) commit(drop(store.lines));
  else if (isDoneMark(line)) toggleDone(article);
  else commit(edited(article, drop), { article });
}
