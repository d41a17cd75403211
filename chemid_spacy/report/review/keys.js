// The keys, and the list of them that the page shows.

const inReader = (action) => () => reader && action();
const onMention = (action, ...rest) =>
  inReader(() => {
    const mention = presentMention();
    if (mention && mention.label !== COMPOUND_LABEL) action(mention, ...rest);
  });
const stepper = (direction) => () => (reader ? step : stepRows)(direction);

const KEY_GROUPS = [
  ["next, previous mention", { j: stepper(1), k: stepper(-1) }],
  [
    "next, previous chemical",
    { n: inReader(() => stepChemical(1)), p: inReader(() => stepChemical(-1)) },
  ],
  ["next mention to check", { c: inReader(() => choose("check")) }],
  [
    "confirm, reject, relink",
    { y: onMention(confirmMention), x: onMention(rejectMention), r: onMention(relinkMention) },
  ],
  [
    "widen to the article, everywhere",
    { w: onMention(widen, "article"), e: onMention(widen, "everywhere") },
  ],
  [
    "move the start",
    { "<": onMention(moveBoundary, "start", -1), ">": onMention(moveBoundary, "start", 1) },
  ],
  [
    "move the end",
    { ",": onMention(moveBoundary, "end", -1), ".": onMention(moveBoundary, "end", 1) },
  ],
  ["add a mention", { a: inReader(addMention) }],
  ["undo", { u: () => undo() }],
  ["mark the article done", { d: inReader(() => toggleDone(reader.article)) }],
  ["open the next article to check", { o: () => openNextArticle() }],
  [
    "index of articles, its filter",
    { i: () => go("#articles"), "/": () => byId("index-filter").focus() },
  ],
  ["list, save the corrections", { l: openTray, s: saveCorrections }],
  ["these keys", { "?": () => byId("keys").showModal() }],
  ["close", { Escape: inReader(closeMention) }],
];
const KEYS = new Map(KEY_GROUPS.flatMap(([, actions]) => Object.entries(actions)));
KEYS.set(
  "ArrowRight",
  inReader(() => step(1)),
).set(
  "ArrowLeft",
  inReader(() => step(-1)),
);
const WITH_CONTROL = new Map([
  ["s", "s"],
  ["z", "u"],
]);

addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.defaultPrevented || event.altKey) return;
  const controlled = event.ctrlKey || event.metaKey;
  // With shift, an arrow extends the selection.
  if (event.shiftKey && (controlled || event.key.startsWith("Arrow"))) return;
  let key = controlled ? WITH_CONTROL.get(event.key) : event.key;
  if (event.target.matches("input, select") && !(controlled && key === "s")) {
    key = event.target.matches("input") && ["ArrowDown", "Enter"].includes(event.key) && "j";
  }
  if (!KEYS.has(key)) return;
  event.preventDefault();
  KEYS.get(key)();
});

for (const list of document.querySelectorAll(".keys")) {
  fill(
    list,
    KEY_GROUPS.map(([meaning, actions]) => [
      element(
        "dt",
        {},
        joined(
          Object.keys(actions).map((key) => element("kbd", {}, key.replace("Escape", "Esc"))),
          " ",
        ),
      ),
      element("dd", {}, meaning),
    ]),
  );
}
byId("open-keys").onclick = KEYS.get("?");
