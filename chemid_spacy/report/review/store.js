// The curator's corrections, held as the lines of their file, with undo.
// `store.lines` is replaced and never changed, so it can stand for a state.

// A page that holds only a part of its corrections saves under a name that cannot replace them.
const SAVED_NAME = `corrections${shared.isPartial ? `-${shared.identity.slice(0, 6)}` : ""}.jsonl`;

const carried = new Map(shared.lines.map((line) => [line.source, line]));
const parsedLines = new Map(carried);
const parsed = (source) =>
  entry(parsedLines, source, () => ({ source, label: CHEMICAL, ...JSON.parse(source) }));
const sameLines = (a, b) => a.length === b.length && a.every((line, index) => line === b[index]);

// `saves` are the states that were downloaded.
const store = { lines: shared.lines, saved: shared.lines, saves: [], history: [], notice: "" };
const hasUnsaved = () => !sameLines(store.lines, store.saved);

// `place` is where undoing takes the reader back to.
function commit(lines, place) {
  if (sameLines(lines, store.lines)) return;
  store.history.push({ lines: store.lines, place });
  changeStore({ lines });
}

function undoLast() {
  const last = store.history.pop();
  if (last) changeStore({ lines: last.lines });
  return last?.place;
}

function download(name, lines) {
  const file = new Blob(
    lines.map((line) => `${line}\n`),
    { type: "application/jsonl" },
  );
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

// A page cannot see whether a download ends, so it never says "Saved".
function saveCorrections() {
  const { lines } = store;
  if (!lines.length && !hasUnsaved()) return;
  const removed = shared.isPartial ? shared.lines.filter((line) => !lines.includes(line)) : [];
  download(SAVED_NAME, [
    ...removed.map(({ fingerprint }) => JSON.stringify({ action: "remove", fingerprint })),
    ...lines.map(({ source }) => source),
  ]);
  const notice = `Download started${shared.isPartial ? ". Keep your earlier corrections too" : ""}`;
  changeStore({ saved: lines, saves: [...store.saves, lines], notice });
}

function changeStore(change) {
  Object.assign(store, { notice: "" }, change);
  keepDraft();
  dispatchEvent(new Event("corrections"));
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
