// Choosing a mention's concept, by name or by id.

const MESH_ID = /^(?:MESH:)?([CD]\d{6}|[CD]\d{9})$/i;
// What is meant as a MeSH id, rightly typed or not.
const LIKE_MESH_ID = /^(?:MESH\W.*|(?:M\w{1,4}:)?[CD]\w?\d{4,}\w*)$/i;
const OTHER_ID = /^(?!https?:)[A-Za-z][\w.-]*:\S+$/;
const MAX_SYNONYMS = 6;

function relinkMention(mention, remark = "") {
  addRareConcepts();
  const { article } = reader;
  const { id = NIL, label = CHEMICAL } = mention;
  const text = textOf(article, mention);
  const link = (kbId) => () => correctHere(mention, { action: "link", id: kbId, label });
  const row = (kbId, matched) => ({
    content: idsIn(kbId).map((each) => conceptChoice(each, matched)),
    act: link(kbId),
    extra: id !== NIL &&
      !idsIn(kbId).some((each) => idsIn(id).includes(each)) && {
        label: "+",
        title: `Link to this as well as ${linkName(id)}`,
        act: link(`${id},${kbId}`),
      },
  });
  const noConcept = {
    content: element("b", {}, "No concept fits"),
    act: link(NIL),
    deliberate: true,
    pinned: true,
  };
  const name = meantName(article, mention);
  const candidates = [
    ...(asTagged(article, mention)?.link.candidates ?? []),
    ...(likely.get(name)?.keys() ?? []),
  ];

  const search = (query) => {
    const typed = typedIds(query);
    if (typed?.refused) return { ...typed, rows: [] };
    if (typed)
      return { note: typed.note, rows: [{ ...row(typed.id), deliberate: typed.deliberate }] };
    if (query.toUpperCase() === NIL) return { rows: [{ ...noConcept, deliberate: false }] };
    const hits = searchConcepts(query || name).slice(0, MAX_CHOICES);
    const matched = new Map(hits.map((hit) => [hit.concept.id, hit.matched]));
    const whole = hits.filter(({ order }) => order < 2).map((hit) => hit.concept.id);
    const [best, ...others] = served.get(query || name) ?? [];
    const ids = query
      ? [best, ...whole, ...matched.keys(), ...others]
      : [...whole, ...candidates, ...matched.keys(), best, ...others].filter((each) => each !== id);
    const rows = [...new Set(ids)]
      .filter((each) => each && each !== NIL)
      .map((each) => row(each, matched.get(each)));
    return { note: searchNote(query || name, rows.length), rows: [...rows, noConcept] };
  };
  openChooser({
    title: `Link “${text}”${remark && `, ${remark},`} to`,
    hint: "A name, a formula or an id",
    search,
    prepare: shared.lookup && ((query) => askServer(query || name)),
  });
}

function searchNote(query, count) {
  if (isServed)
    return !count && served.has(query)
      ? "Nothing in the lexicon matches."
      : `The search covers all ${counted(lexicon.size, "concept")} of the lexicon.`;
  const href = `https://meshb.nlm.nih.gov/search?searchInField=allTerms&q=${encodeURIComponent(cut(query, 0))}`;
  return [
    !count && "Nothing on this page matches. ",
    `The page has the names of ${grouped(concepts.size)} of the lexicon's `,
    `${counted(lexicon.size, "concept")}. For another, `,
    outward(href, "search MeSH"),
    " and type its id.",
  ];
}

// Null unless the query is one id or several, which commas part.
function typedIds(query) {
  const parts = query
    .split(/[,|]/)
    .map((part) => part.trim())
    .filter(Boolean);
  const isId = (part) => concepts.has(part) || LIKE_MESH_ID.test(part) || OTHER_ID.test(part);
  if (!parts.some(isId)) return null;
  const ids = parts.map((part) =>
    concepts.has(part) ? part : part.replace(MESH_ID, (_, code) => `MESH:${code.toUpperCase()}`),
  );
  const nameless = ids.filter((id) => !concepts.has(id));
  const foreign = nameless.filter((id) => !inLexicon(id));
  const wrong = foreign.find((id) => LIKE_MESH_ID.test(id) || !OTHER_ID.test(id));
  if (wrong) return { refused: true, note: `${wrong} is no id in this pipeline's lexicon.` };
  const note = foreign.length
    ? `${foreign.join(", ")} is not in the lexicon, so the page cannot check it. Choose it to use it as your own id.`
    : nameless.length > 0 && [
        "The lexicon has ",
        joined(nameless.map(idLink), ", "),
        ", but this page lacks its name. Check it, then choose it.",
      ];
  return { id: [...new Set(ids)].join(","), note, deliberate: nameless.length > 0 };
}

function conceptChoice(id, matched) {
  const { name, synonyms, formula, classes } = concepts.get(id) ?? { synonyms: [], classes: [] };
  const shown = synonyms
    .toSorted((a, b) => (b === matched) - (a === matched))
    .slice(0, MAX_SYNONYMS);
  const kinds = [formula, ...classes.filter((each) => concepts.has(each)).map(conceptName)];
  return [
    element("span", {}, name && [element("b", {}, name), " "], small(id)),
    [kinds.filter(Boolean).join(" · "), shown.join("; ")].map((line) => line && small(line)),
  ];
}
