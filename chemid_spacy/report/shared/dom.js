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

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const small = (...children) => element("small", {}, children);
const button = (label, onclick, properties) => element("button", { onclick, ...properties }, label);
const badge = (status, label) => element("span", { className: `badge ${status}` }, label);
const outward = (href, label) => element("a", { href, target: "_blank", rel: "noreferrer" }, label);
const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const joined = (items, separator) =>
  items.filter(Boolean).map((item, index) => [index > 0 && separator, item]);

// Leaves out the terms that have no value.
function definitions(terms) {
  const given = Object.entries(terms).filter(([, value]) => value && value.length !== 0);
  return element(
    "dl",
    {},
    given.map(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]),
  );
}

// Redrawing replaces the focused control, so its successor of the same id takes the focus.
function keepingFocus(draw, fallback) {
  const { activeElement } = document;
  draw();
  if (activeElement.isConnected) return;
  byId(activeElement.id)?.focus({ preventScroll: true });
  if (document.activeElement === document.body) fallback.focus({ preventScroll: true });
}

function moveFocus(controls, direction) {
  const index = [...controls].indexOf(document.activeElement) + direction;
  controls[Math.max(Math.min(index, controls.length - 1), 0)]?.focus();
}

const blocksOf = (kind) =>
  [...document.querySelectorAll(`script.${kind}`)].map((script) => JSON.parse(script.textContent));

async function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index += 1) bytes[index] = text.charCodeAt(index);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}
