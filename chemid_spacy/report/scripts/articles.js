// The articles that the page carries, and look-ups across them.

const DOUBT_BELOW = 0.7;
const MAX_HEADING = 300;

const conceptNames = new Map();
const usesByName = new Map();

const isLow = (score) => score !== null && score < DOUBT_BELOW;
const chemicalKey = (id, name) => (id === null ? `name:${name}` : `id:${id}`);
const conceptName = (id) => conceptNames.get(id) ?? id;
const isText = (part) => typeof part === "string";
const passageText = ({ parts }) =>
  parts.map((part) => (isText(part) ? part : part.link.text)).join("").trim();

function entry(map, key, fresh) {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key);
}

function taggedStatus({ link, confidence }) {
  if (!link.ids.length) return "unlinked";
  return isLow(confidence) || isLow(link.score) ? "doubtful" : "linked";
}

// Replaces each [link, confidence] part with a mention, which knows how far into the text it is.
function readMentions(article) {
  const mentions = [];
  let length = 0;
  for (const passage of article.passages) {
    passage.parts = passage.parts.map((part) => {
      if (isText(part)) {
        length += part.length;
        return part;
      }
      const link = article.links[part[0]];
      mentions.push({ link, confidence: part[1], position: length, order: mentions.length });
      length += link.text.length;
      return mentions.at(-1);
    });
  }
  return { mentions, length };
}

function readArticle(script, index) {
  const article = JSON.parse(script.textContent);
  Object.assign(article, readMentions(article), { number: index + 1 });
  for (const [id, name] of article.names) conceptNames.set(id, name);
  for (const { ids, name } of article.links) {
    if (name && ids.length === 1) entry(conceptNames, ids[0], name);
  }

  const chemicals = new Map();
  for (const { id, name } of article.chemicals) {
    const key = chemicalKey(id, name);
    chemicals.set(key, { key, id, name: conceptNames.get(id) ?? name, mentions: [] });
  }
  for (const mention of article.mentions) {
    const { ids, text } = mention.link;
    for (const id of ids.length ? new Set(ids) : [null]) {
      chemicals.get(chemicalKey(id, text)).mentions.push(mention);
    }
    const uses = entry(usesByName, text, { mentions: 0, articles: new Set() });
    uses.mentions += 1;
    uses.articles.add(article);
  }
  article.chemicals = [...chemicals.values()];

  article.label = article.id || `Article ${article.number}`;
  article.title = titleOf(article);
  return article;
}

function titleOf({ passages }) {
  const opening = passages.find(({ section }) => section === "TITLE") ?? passages[0];
  const text = opening ? passageText(opening) : "";
  // Cut by code points, which keeps a surrogate pair whole.
  return text.length > MAX_HEADING ? `${text.match(/^.{1,120}/su)[0]}…` : text;
}

function describeUses(name) {
  const uses = usesByName.get(name);
  if (!uses) return "no mention on this page";
  const where = articles.length > 1 ? ` in ${counted(uses.articles.size, "article")}` : "";
  return `${counted(uses.mentions, "mention")}${where} on this page`;
}

const articles = [...document.querySelectorAll('script[type="application/json"]')].map(readArticle);
