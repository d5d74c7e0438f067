// Makes elements. Strings always become text nodes, so nothing in the data is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";

const byId = id => document.getElementById(id);
const counted = number => number.toLocaleString("en");

// An attribute or a child that is null, undefined or false is left out.
function filled(node, attributes, children) {
  const isGiven = value => value !== null && value !== undefined && value !== false;
  for (const [name, value] of Object.entries(attributes)) {
    if (isGiven(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (isGiven(child)) node.append(child);
  }
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

function button(text, action, attributes = {}) {
  const node = element("button", {type: "button", ...attributes}, text);
  node.addEventListener("click", action);
  return node;
}

// A function that does its work on the first call only, and then gives the same answer.
function once(work) {
  let result;
  return () => (result ??= work());
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
