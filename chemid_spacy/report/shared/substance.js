// The part of a card that says what a chemical is: its structure, its formula and its classes.

const MESH_RECORD = "https://meshb.nlm.nih.gov/record/ui?ui=";
// A drawing's bond is 30 units long.
const PIXELS_PER_UNIT = 0.8;
const SOURCES = new Map([
  ["opsin", "Read from the name"],
  ["parts", "Put together from its parts"],
  ["none: class", "None: it is a class"],
  ["none: substituent", "None: it is only a part of a molecule"],
  ["none: polymer", "None: it is a polymer"],
  ["none: ambiguous", "None: the name fits several"],
  ["none: fragment", "None: it is only a part of a name"],
  ["none: several", "None: it names several compounds"],
  ["none: isomers", "None: the formula fits several"],
]);

function idLink(id) {
  const mesh = /^MESH:([CD]\d+)$/.exec(id);
  return mesh ? outward(MESH_RECORD + mesh[1], id) : id;
}

function substanceCard({ formula, smiles, drawing, classes, source }, more = {}) {
  const terms = definitions({
    Formula: formula && typesetFormula(formula),
    Structure: SOURCES.get(source),
    SMILES: smiles && !drawing && element("code", {}, smiles),
    Classes: classes.join(" · "),
    ...more,
  });
  return element("div", { className: "substance" }, drawing && drawn(drawing, smiles), terms);
}

function typesetFormula(formula) {
  const [, atoms, sign, size] = /^(.*?)(?:([+-])(\d*))?$/s.exec(formula);
  const parts = atoms.split(/(?<=[A-Za-z)\]])(\d+(?:\.\d+)?)/);
  return [
    parts.map((part, index) => (index % 2 ? element("sub", {}, part) : part)),
    sign && element("sup", {}, size, sign.replace("-", "−")),
  ];
}

function drawn({ size: [width, height], lines, wedges, letters }, smiles) {
  return shape(
    "svg",
    {
      class: "structure",
      role: "img",
      viewBox: `0 0 ${width} ${height}`,
      width: width * PIXELS_PER_UNIT,
    },
    shape("title", {}, smiles),
    shape("path", { class: "bonds", d: lines }),
    shape("path", { d: wedges }),
    letters.map(([size, text, x, y]) => shape("text", { "font-size": size, x, y }, text)),
  );
}
