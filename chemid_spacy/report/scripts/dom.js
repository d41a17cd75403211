// Building elements. Strings only ever become text nodes, so no text can become markup.

const byId = (id) => document.getElementById(id);

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
  return parent;
}

function element(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

const small = (...children) => element("small", {}, children);
const button = (label, onclick, properties) => element("button", { onclick, ...properties }, label);
const badge = (status, label) => element("span", { className: `badge ${status}` }, label);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = (score) => `${Math.round(score * 100)}%`;
