// The curator's corrections: one for each name, held as the line that the saved file gets.

const DRAFT_KEY = `en_chemid corrections ${location.pathname}`;
const NIL = "NIL";

const corrections = new Map();
let savedFile = "";

const correctionsFile = () =>
  [...corrections.values()].map((line) => `${JSON.stringify(line)}\n`).join("");
const hasUnsaved = () => correctionsFile() !== savedFile;

const relink = (name, id) => correctionsChanged(() => corrections.set(name, { name, id }));
const reject = (name) => correctionsChanged(() => corrections.set(name, { name, block: true }));
const undo = (name) => correctionsChanged(() => corrections.delete(name));

function statusOf(mention) {
  const correction = corrections.get(mention.link.text);
  if (!correction) return taggedStatus(mention);
  return correction.block ? "rejected" : "relinked";
}

// What the user's own vocabulary says has been checked already.
const needsCheck = (mention) =>
  ["doubtful", "unlinked"].includes(statusOf(mention)) && mention.link.stage !== "vocabulary";

// Gives the typed ids as the file spells them, or null when one is no id.
function readIds(typed) {
  if (typed.trim().toUpperCase() === NIL) return NIL;
  const ids = typed.split(/[,|]/).map((part) => {
    const id = part.trim();
    const mesh = /^(?:MESH:)?([CD]\d{6,9})$/i.exec(id);
    if (mesh) return `MESH:${mesh[1].toUpperCase()}`;
    return conceptNames.has(id) || /^(?!MESH:|https?:)[\w.-]+:\S+$/i.test(id) ? id : null;
  });
  return ids.includes(null) ? null : [...new Set(ids)].join(",");
}

function saveCorrections() {
  const file = correctionsFile();
  const href = URL.createObjectURL(new Blob([file], { type: "application/jsonl" }));
  element("a", { href, download: "corrections.jsonl" }).click();
  correctionsChanged(() => (savedFile = file));
}

function correctionsChanged(change) {
  change();
  try {
    localStorage.setItem(DRAFT_KEY, JSON.stringify({ lines: [...corrections], savedFile }));
  } catch {
    // A browser may refuse storage; the warning on leaving still guards the corrections.
  }
  dispatchEvent(new Event("corrections"));
}

function restoreDraft() {
  try {
    const draft = JSON.parse(localStorage.getItem(DRAFT_KEY));
    savedFile = draft.savedFile;
    corrections.clear();
    for (const [name, line] of draft.lines) corrections.set(name, line);
  } catch {
    // No draft, or no storage.
  }
}

// Without this, two tabs of one page would overwrite each other's draft.
addEventListener("storage", ({ key }) => {
  if (key !== DRAFT_KEY) return;
  restoreDraft();
  dispatchEvent(new Event("corrections"));
});

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
