// Elements. Text only ever enters the page as a text node or an attribute's value.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | undefined | ((event: PointerEvent) => void)>} Attributes
 */

const svgTags = new Set(["svg", "line", "path", "circle", "text"]);

/**
 * Returns an element. An attribute that is a function listens for the event of that name.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {Element}
 */
function make(tag, attributes = {}, ...children) {
  const node = svgTags.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined) node.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/**
 * Returns an element that the page's markup is known to have.
 * @param {string} selector
 * @param {ParentNode} root
 */
const element = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
const elements = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(label: string, options: string[], value: string, choose: (option: string) => void) => Element} */
function chooser(label, options, value, choose) {
  const select = /** @type {HTMLSelectElement} */ (make("select", { name: label }, options.map((option) => new Option(option, option))));
  select.value = value;
  select.addEventListener("change", () => choose(select.value));
  return make("label", {}, label, select);
}

/**
 * A swatch is drawn, because printers leave out backgrounds.
 * @param {string} colour
 */
const swatch = (colour) => make("svg", { class: "swatch", viewBox: "0 0 2 2" }, make("circle", { cx: 1, cy: 1, r: 1, fill: colour }));

/** @param {[name: string, colour: string][]} entries */
const legend = (entries) => make("div", { class: "legend" }, entries.map(([name, colour]) => make("span", {}, swatch(colour), name)));

/** @param {...(string | false)} sentences */
const note = (...sentences) => make("p", { class: "key" }, sentences.filter(Boolean).join(" "));

/** @param {number} value */
const numberText = (value) => value.toLocaleString("en", { maximumSignificantDigits: 12 });
