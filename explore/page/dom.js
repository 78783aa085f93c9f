// Ids and titles are other people's text. They reach the page only as text
// nodes and attribute values, never as markup.

/** @import {Item} from "./api.js" */

/**
 * Returns the element that the page's markup is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} id */
export const fromTemplate = (id) => document.importNode(find(`#${id}`, HTMLTemplateElement).content, true);

/**
 * Shows an error's message in an element, or hides the element.
 * @param {HTMLElement} element
 * @param {unknown} [error]
 */
export function showProblem(element, error) {
  element.hidden = !(error instanceof Error);
  element.textContent = error instanceof Error ? error.message : "";
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 * @param {string} chosen
 */
export function setChoices(select, choices, chosen) {
  const same = choices.length === select.length && choices.every((value, n) => select.options[n].value === value);
  if (!same) select.replaceChildren(...choices.map((value) => new Option(value, value)));
  select.value = chosen;
}

/** @param {Item} item */
export const nameOf = (item) => item.title ?? item.id;

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
