const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

let files = [];
let running = null;

function addFiles(added) {
  const key = (file) => [file.name, file.size, file.lastModified].join();
  files = [...new Map([...files, ...added].map((file) => [key(file), file])).values()];
  // As `chemid tag` reads a folder, so that PubMed's updates follow its baseline.
  files.sort((a, b) => (a.name > b.name) - (a.name < b.name));
  drawFiles();
}

function drawFiles() {
  byId("files").replaceChildren(...files.map((file, index) => {
    const item = element("li", { textContent: file.name });
    const remove = element("button", { type: "button", textContent: "Remove" });
    remove.setAttribute("aria-label", `Remove ${file.name}`);
    remove.onclick = () => {
      files.splice(index, 1);
      drawFiles();
      (byId("files").querySelectorAll("button")[index] ?? byId("choose")).focus();
    };
    item.append(remove);
    return item;
  }));
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    for (const each of entries) found.push(...await filesIn(each));
  }
}

function requestBody() {
  const [body, text] = [new FormData(), byId("text").value];
  const parts = text.trim() ? [...files, new File([text], "pasted.txt")] : files;
  const limit = Number(byId("form").dataset.maxBytes);
  if (!parts.length) throw new Error("Choose a file, or paste some text.");
  if (parts.reduce((sum, part) => sum + part.size, 0) > limit) {
    throw new Error(`That is over the limit of ${limit / 1e6} MB. Send fewer files at a time.`);
  }
  for (const part of parts) body.append("files", part);
  return body;
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const parts = [];
  for (let chunk; !(chunk = await reader.read()).done;) {
    for (const [index, part] of chunk.value.split("\n").entries()) {
      if (index) yield JSON.parse(parts.splice(0).join(""));
      parts.push(part);
    }
  }
}

async function tag(signal) {
  const options = ["text-column", "encoding"].map((name) => [name, byId(name).value.trim()]);
  const query = new URLSearchParams(options.filter(([, value]) => value));
  const body = requestBody();
  byId("results").hidden = true;
  showProgress("Sending, and waiting for a turn…");
  byId("status").scrollIntoView({ block: "nearest" });
  const response = await fetch(`${location.origin}/report?${query}`, { method: "POST", body, signal });
  if (!response.ok) throw new Error((await response.json()).detail);
  for await (const line of jsonLines(response)) {
    if ("detail" in line) throw new Error(line.detail);
    if ("counts" in line) return line;
    if (!line.total) showProgress("Reading…");
    else if (line.done === line.total) showProgress("Writing the pages…");
    else showProgress(`Tagged ${line.done.toLocaleString("en")} of ${counted(line.total, "article")}…`, line.done / line.total);
  }
  throw new TypeError();
}

function showProgress(words, share) {
  byId("status").textContent = words;
  byId("bar").hidden = false;
  if (share) byId("bar").value = share;
  else byId("bar").removeAttribute("value");
}

function showResults(results) {
  // Earlier addresses stay valid, since a tab with unsaved corrections may still show one.
  const address = (data, type) => URL.createObjectURL(new Blob([data], { type }));
  for (const name of ["summary", "review"]) {
    byId(name).href = byId(`${name}-file`).href = address(results[name], "text/html;charset=utf-8");
  }
  const bytes = Uint8Array.from(atob(results.workbook), (letter) => letter.charCodeAt(0));
  byId("workbook").href = address(bytes, WORKBOOK);
  showMessages("skipped", results.skipped, `Left out: ${results.skipped.length} of the files or records`);
  showMessages("warnings", results.warnings, counted(results.warnings.length, "warning"));
  byId("counts").textContent = results.counts;
  byId("results").hidden = false;
  byId("counts").focus();
}

function showMessages(id, messages, heading) {
  byId(id).hidden = !messages.length;
  byId(id).querySelector("summary").textContent = heading;
  const items = messages.slice(0, 100).map((text) => element("li", { textContent: inPageWords(text) }));
  byId(id).querySelector("ul").replaceChildren(...items);
}

// The messages name the command's options, two of which this page has fields for.
function inPageWords(message) {
  const worded = message.replace(/--(encoding|text-column)/g, "the field under “If a file is misread”");
  byId("more").open ||= worded !== message;
  return worded;
}

function setRunning(controller) {
  running = controller;
  byId("inputs").disabled = Boolean(running);
  byId("go").textContent = running ? "Stop" : "Find chemicals";
}

byId("form").onsubmit = async (event) => {
  event.preventDefault();
  if (running) return running.abort();
  setRunning(new AbortController());
  byId("problem").textContent = "";
  try {
    showResults(await tag(running.signal));
  } catch (error) {
    const lost = "The server did not answer, or a file has changed since you chose it.";
    if (!running.signal.aborted) byId("problem").textContent = error.name === "Error" ? inPageWords(error.message) : lost;
  }
  byId("status").textContent = running.signal.aborted ? "Stopped." : "";
  byId("bar").hidden = true;
  setRunning(null);
};
// The second half of a double click would stop what the first began.
byId("go").onclick = (event) => event.detail < 2;
byId("choose").onclick = () => byId("picker").click();
byId("picker").onchange = ({ target }) => {
  addFiles(target.files);
  target.value = "";
};
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop" || running) return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile());
    addFiles((await Promise.all(found)).flat());
  });
}
