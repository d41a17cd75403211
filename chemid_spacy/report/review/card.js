// The card that explains one mention and takes its correction.

const REASONS = new Map([
  ["vocabulary", "The name is in your vocabulary."],
  ["abbreviation", "The article defines this abbreviation."],
  ["dictionary", "It matches a known name."],
  ["neural", "The ranker chose it among similar names."],
]);
const MATCHES = new Map([
  ["exact", "The concept is this very substance or class."],
  ["form", "It is a salt, hydrate, ion, stereoisomer or labelled form of the concept."],
  ["broader", "The concept is only its class, its parent or a part of it."],
]);
const LABEL_NAMES = new Map([
  ["BIOLOGIC", "biologic"],
  ["DRUG_CLASS", "drug class"],
  [COMPOUND_LABEL, "compound label"],
]);
const SCOPE_NAMES = {
  mention: "this mention",
  article: "this name in this article",
  everywhere: "this name everywhere",
};

const percent = (score) => `${Math.round(score * 100)}%`;

// What a narrow window must show without scrolling comes first.
function card(article, mention) {
  const { text, status, label, by, rejected } = mention;
  const tagged = asTagged(article, mention);
  const said = saidOf(article, mention);
  const fullName = (said ?? tagged?.link)?.fullName;
  const isLabel = label === COMPOUND_LABEL;
  return [
    element(
      "h1",
      {},
      joined(
        [
          text,
          !["linked", "label"].includes(status) && badge(status, status),
          LABEL_NAMES.has(label) && badge("linked", LABEL_NAMES.get(label)),
        ],
        " ",
      ),
    ),
    !rejected && conceptLines(article, mention),
    element(
      "p",
      { id: "why" },
      isLabel ? labelReason(said) : by ? "A correction decides it." : reason(tagged.link),
    ),
    !isLabel && controls(mention),
    by && correctionNotice(article, mention),
    !rejected &&
      substanceCard(said ? gathered.substances[said.substance] : { classes: [] }, {
        "Short for": !isLabel && fullName,
        Match:
          mention.id !== NIL &&
          (MATCHES.get(matchOf(article, mention)) ?? "It is worked out when you tag again."),
      }),
    tagged && taggedFacts(tagged, by),
  ];
}

function conceptLines(article, mention) {
  if (mention.id === NIL) return element("p", {}, "No concept");
  const match = matchOf(article, mention);
  const flag = () => match && badge(match === "exact" ? "linked" : "doubtful", match);
  return idsIn(mention.id).map((id) =>
    element(
      "p",
      {},
      joined([concepts.has(id) && element("b", {}, conceptName(id)), idLink(id), flag()], " "),
    ),
  );
}

const actionRow = (...children) => element("div", { className: "actions" }, children);
const actionButton = (id, name, key, act) =>
  button(name, act, { id, title: `${name} (${key})`, ariaKeyShortcuts: key });

function controls(mention) {
  const edge = (side, direction, key) =>
    button(direction < 0 ? "‹" : "›", () => moveBoundary(mention, side, direction), {
      id: `${side}${direction}`,
      className: "repeats",
      title: key,
      ariaLabel: `Move the ${side} ${direction < 0 ? "back" : "on"}`,
    });
  return [
    actionRow(
      actionButton("confirm", "Confirm", "y", () => confirmMention(mention)),
      actionButton("reject", "Reject", "x", () => rejectMention(mention)),
      actionButton("relink", "Relink…", "r", () => relinkMention(mention)),
    ),
    actionRow(
      small(mention.by ? "Widen" : "Confirm"),
      actionButton("widen-article", "In this article…", "w", () => widen(mention, "article")),
      actionButton("widen-everywhere", "Everywhere…", "e", () => widen(mention, "everywhere")),
    ),
    actionRow(
      small("Start"),
      edge("start", -1, "<"),
      edge("start", 1, ">"),
      small("End"),
      edge("end", -1, ","),
      edge("end", 1, "."),
    ),
  ];
}

function correctionNotice(article, { by, status }) {
  const verb = status[0].toUpperCase() + status.slice(1);
  const reach = isDoneMark(by) ? "as when the article was marked done" : SCOPE_NAMES[by.scope];
  const remove =
    !isDoneMark(by) && button("Remove", () => removeLine(by, article), { id: "remove" });
  return element(
    "div",
    { className: "correction" },
    element("span", {}, `${verb}: ${reach}`),
    remove,
  );
}

// A score beside "no concept" would read as certainty of something, so there is none.
function taggedFacts({ id, link, confidence }, isCorrected) {
  const terms = definitions({
    ...(isCorrected && { Concept: link.name ?? linkName(id), Why: reason(link) }),
    ...(id === NIL && !isCorrected && { Substance: link.name }),
    ...(id !== NIL && {
      Tagger: confidence === null ? "Found by a rule or vocabulary" : meter(confidence),
      Link: link.score === null ? "Not scored" : meter(link.score),
    }),
  });
  return terms.firstChild && [element("h2", {}, "As tagged"), terms];
}

function reason({ ids, stage }) {
  if (!ids.length && stage === "abbreviation") return "No concept fits the article's definition.";
  if (!ids.length && stage !== "vocabulary") return "The linker found no concept that fits.";
  return stage ? (REASONS.get(stage) ?? stage) : "The link came with the mention.";
}

const labelReason = ({ fullName }) =>
  fullName ? `It stands for ${fullName}.` : "The article ties it to no one name.";

function meter(score) {
  const bar = element("span", {
    className: `meter ${1 - score > shared.doubtfulAbove ? "doubtful" : "linked"}`,
  });
  bar.style.setProperty("--value", percent(score));
  return [bar, `${percent(score)} sure`];
}
