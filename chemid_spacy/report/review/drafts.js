// The browser's copy of the corrections, which outlasts a closed tab and a page written again.

const DRAFTS = "en_chemid review ";
const DRAFT_KEY = DRAFTS + shared.identity;
const SAVES_KEPT = 10;

const textKey = ({ key, digest }) => `${digest} ${key}`;

// `files` are the states that a file may hold, as indexes into `known`.
function keepDraft() {
  const files = [shared.lines, ...store.saves.slice(-SAVES_KEPT)];
  const numbers = new Map([...new Set(files.flat())].map((line, index) => [line, index]));
  const draft = {
    sources: store.lines.map(({ source }) => source),
    unsaved: hasUnsaved(),
    known: [...numbers.keys()].map(({ source }) => source),
    files: files.map((lines) => lines.map((line) => numbers.get(line))),
    texts: articles.map(textKey),
    time: Date.now(),
  };
  try {
    localStorage.setItem(DRAFT_KEY, JSON.stringify(draft));
  } catch {
    // A browser may refuse storage; the warning on leaving still guards the corrections.
  }
}

const filesOf = ({ files = [], known }) =>
  files.map((file) => file.map((index) => parsed(known[index])));

function restoreDraft() {
  try {
    const own = JSON.parse(localStorage.getItem(DRAFT_KEY));
    const lines = own ? own.sources.map(parsed) : withEarlierDrafts();
    Object.assign(store, {
      lines,
      saved: own && !own.unsaved ? lines : shared.lines,
      saves: own ? filesOf(own).slice(1) : [],
      history: [],
      notice: sameLines(lines, shared.lines) ? "" : "Restored from this browser",
    });
  } catch {
    // No storage.
  }
}

// Each article takes up the latest draft of any page that had it.
function withEarlierDrafts() {
  const drafts = Object.keys(localStorage)
    .filter((key) => key.startsWith(DRAFTS))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .filter(({ texts }) => texts)
    .sort((a, b) => b.time - a.time);
  const waiting = new Map(articles.map((article) => [textKey(article), article]));
  return drafts.reduce((lines, draft) => {
    const own = draft.texts.map((key) => waiting.get(key)).filter(Boolean);
    for (const key of draft.texts) waiting.delete(key);
    return own.length ? withDraft(lines, draft, own) : lines;
  }, shared.lines);
}

// Replays what was done since the file that is most like the one this page was written with.
function withDraft(lines, draft, own) {
  const keys = new Set(own.map(({ key }) => key));
  const concerns = ({ scope, article, text }) =>
    scope === "everywhere"
      ? own.some(
          (each) =>
            wholeWords(each, text).length ||
            each.mentions.some((mention) => textOf(each, mention) === text),
        )
      : keys.has(article);
  const beyond = (some, others) => {
    const held = new Set(others);
    return some.filter((line) => !held.has(line) && concerns(line));
  };
  const distance = (file) => beyond(file, shared.lines).length + beyond(shared.lines, file).length;
  const [file] = filesOf(draft)
    .reverse()
    .sort((a, b) => distance(a) - distance(b));
  const now = draft.sources.map(parsed);
  const removed = beyond(file, now);
  return [...lines.filter((line) => !removed.includes(line)), ...beyond(now, [...file, ...lines])];
}

// Without this, two tabs of one page would overwrite each other's draft.
addEventListener("storage", ({ key }) => {
  if (key !== DRAFT_KEY) return;
  restoreDraft();
  dispatchEvent(new Event("corrections"));
});
