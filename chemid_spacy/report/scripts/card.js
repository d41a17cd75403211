// The card that explains one mention and takes its correction.

const MESH_RECORD = "https://meshb.nlm.nih.gov/record/ui?ui=";
const ID_ADVICE = "Type an id like D003474 or CHEBI:3962, with commas between several.";
const REASONS = new Map([
  ["vocabulary", "The name is in your vocabulary."],
  ["abbreviation", "The article defines this abbreviation."],
  ["dictionary", "It matches a known name."],
  ["neural", "The ranker chose it among similar names."],
]);

function showCard(mention) {
  const { link } = mention;
  const status = statusOf(mention);
  const correction = corrections.get(link.text);
  const card = byId("card");
  const hadFocus = card.contains(document.activeElement);
  const heading = element("h1", {}, link.text, " ", status !== "linked" && badge(status, status));
  const notice = correction && [correctionNotice(correction), element("h2", {}, "As tagged")];
  fill(card, element("div", {}, heading, notice, facts(mention)), correctionControls(link));
  if (hadFocus) card.focus({ preventScroll: true });
}

function correctionControls(link) {
  const name = link.text;
  const reach = `${describeUses(name)}, and all that you tag with the saved file.`;
  return element("div", {},
    element("h2", {}, "Correct this name everywhere"),
    element("p", {}, small(`Applies to every “${name}”: ${reach}`)),
    element("div", { className: "actions" },
      button("Reject", () => reject(name), { title: "Not a chemical (x)" }),
      button("No concept fits", () => relink(name, NIL)),
    ),
    candidateButtons(link),
    idForm(name),
  );
}

function correctionNotice(correction) {
  const summary = element("span", {}, describeCorrection(correction));
  const undoButton = button("Undo", () => undo(correction.name));
  return element("div", { className: "correction" }, summary, undoButton);
}

function describeCorrection({ block, id }) {
  if (block) return "Rejected: not a chemical";
  if (id === NIL) return "Relinked to no concept";
  return ["Relinked to ", id.split(",").map((each, index) => [index > 0 && ", ", concept(each)])];
}

function facts({ link, confidence }) {
  const concepts = link.ids.map((id) => element("div", {}, concept(id)));
  const rows = [
    ["Concept", concepts.length ? concepts : "None"],
    ["Why", reason(link)],
    ["Tagger", confidence === null ? "Found by a rule or vocabulary" : meter(confidence)],
    ["Link", link.score === null ? "Not scored" : meter(link.score)],
  ];
  return element("dl", {}, rows.map(([term, value]) => [
    element("dt", {}, term),
    element("dd", {}, value),
  ]));
}

function reason({ ids, stage }) {
  if (!ids.length && stage === "neural") return "The ranker found no concept that fits.";
  if (!ids.length && stage === "abbreviation") return "No concept fits the article's definition.";
  if (stage) return REASONS.get(stage) ?? stage;
  return ids.length ? "The link came with the mention." : "No link was made.";
}

function concept(id) {
  return [conceptNames.has(id) && [element("b", {}, conceptName(id)), " "], idLink(id)];
}

function idLink(id) {
  const mesh = /^MESH:([CD]\d+)$/.exec(id);
  if (!mesh) return id;
  return element("a", { href: MESH_RECORD + mesh[1], target: "_blank", rel: "noreferrer" }, id);
}

function meter(score) {
  const bar = element("span", { className: `meter ${isLow(score) ? "doubtful" : "linked"}` });
  bar.style.setProperty("--value", percent(score));
  return [bar, `${percent(score)} sure`, isLow(score) && [" ", badge("doubtful", "low")]];
}

// The present link comes first: choosing it confirms a doubtful mention.
function candidateButtons({ text, ids, candidates }) {
  const present = ids.join(",");
  const others = candidates.filter(([id]) => id !== present && id !== NIL);
  const choice = (id, note) => {
    const name = id.split(",").map(conceptName).join(", ");
    const label = element("span", {}, name, " ", name !== id && small(id.replaceAll("MESH:", "")));
    return button([label, small(note)], () => relink(text, id), { className: "candidate" });
  };
  return [
    present && choice(present, "confirm"),
    others.map(([id, score]) => choice(id, score === null ? "" : score.toFixed(2))),
  ];
}

function idForm(name) {
  const input = element("input", {
    id: "typed-id",
    placeholder: "Another id, like D003474",
    ariaLabel: "Concept id",
    autocomplete: "off",
    required: true,
    oninput: () => input.setCustomValidity(readIds(input.value) ? "" : ID_ADVICE),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    relink(name, readIds(input.value));
  };
  return element("form", { onsubmit }, input, element("button", {}, "Relink"));
}
