// The list beside the text: all mentions, those to check, and each chemical by rank.

function groupsOf(article) {
  const { mentions, toCheck, labels, chemicals } = reviewed(article);
  return [
    { key: "all", name: "All mentions", mentions },
    { key: "check", name: "To check", mentions: toCheck },
    ...(labels.length ? [{ key: "labels", name: "Compound labels", mentions: labels }] : []),
    ...chemicals,
  ];
}

function drawGroups(article, onChoose) {
  const groups = groupsOf(article);
  const buttons = groups.map((group) => groupButton(article, group, onChoose));
  const { chemicals, marks } = reviewed(article);
  const heading = element("h2", {}, counted(chemicals.length, "chemical"), ", by rank");
  const none = element("p", { className: "empty" }, "No chemicals found.");
  fill(
    byId("groups"),
    marks.length ? buttons.toSpliced(groups.length - chemicals.length, 0, heading) : none,
  );
}

function groupButton(article, group, onChoose) {
  const { key, name, mentions } = group;
  const count = element("span", { className: "count" }, String(standing(mentions).length));
  const details = "id" in group && [chemicalNote(group), ticks(article, mentions)];
  const properties = {
    id: `group ${key}`,
    disabled: !mentions.length,
    className: "repeats",
    ariaPressed: false,
  };
  return button([element("b", {}, name), count, details], () => onChoose(key), properties);
}

function chemicalNote({ id, mentions }) {
  const byStatus = Object.groupBy(mentions, ({ status }) => status);
  const status = ["doubtful", "unlinked", "added", "relinked", "confirmed"].find(
    (s) => byStatus[s],
  );
  const count = byStatus[status]?.length;
  const flag = status && badge(status, count < mentions.length ? `${count} ${status}` : status);
  return element("span", { className: "note" }, small(id ?? "No concept"), flag);
}

// Where in the article the mentions fall.
function ticks({ text }, mentions) {
  const tick = ({ start }) => `M${((100 * start) / text.length).toFixed(1)} 0v1`;
  const box = { viewBox: "-1 0 102 1", preserveAspectRatio: "none" };
  return shape(
    "svg",
    { class: "ticks", "aria-hidden": true, ...box },
    shape("path", { d: mentions.map(tick).join("") }),
  );
}
