// Every action changes the address, and the page then shows what the address says.

import { findItems, findUsers } from "./api.js";
import { counterpart, findCell, overview, peersOf } from "./cells.js";
import { find, fromTemplate } from "./dom.js";
import { pickCell } from "./picker.js";
import { show } from "./show.js";
import { address, homeCell, readState, sides, unzoomed, withPane } from "./state.js";
import * as visits from "./visits.js";

/**
 * @import {Item} from "./api.js"
 * @import {State} from "./state.js"
 */

const userField = find("#user", HTMLInputElement);
const itemField = find("#item", HTMLInputElement);
let suggesting = new AbortController();

/** @param {string} to */
function go(to) {
  visits.push(to);
  return show();
}

/**
 * Follows a link without loading the page again. In a pane, the focus moves to
 * the new list, or on the way back to the item that was zoomed in on.
 * @param {MouseEvent} event
 */
async function follow(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const side = sides.find((side) => find(`#${side}`).contains(link));
  if (side && event.detail > 1) return; // the second half of a double click lands on another list
  const before = readState();
  if (!(await go(link.href)) || !side) return;
  const list = find(`#${side} .list`);
  const left = before[side].zoom[readState()[side].zoom.length];
  const row = [...list.querySelectorAll("li")].find((row) => row.dataset.item === left);
  if (row) return find(".zoom", HTMLElement, row).focus();
  list.focus({ preventScroll: true });
  find(`#${side} .cell`).scrollIntoView({ block: "nearest" });
}

/**
 * Goes to the state that a select's value gives. A run of arrow keys is one step of the history.
 * @type {(selector: string, change: (state: State, value: string) => State) => void}
 */
function onSelect(selector, change) {
  const select = find(selector, HTMLSelectElement);
  let [byKey, stepping] = [false, false];
  select.addEventListener("keydown", () => (byKey = true));
  for (const name of ["blur", "pointerdown"]) select.addEventListener(name, () => (byKey = stepping = false));
  addEventListener("popstate", () => (stepping = false));
  select.addEventListener("change", () => {
    (stepping ? visits.replace : visits.push)(address(change(readState(), select.value)));
    stepping = byKey;
    show();
  });
}

/**
 * Moves to another data set or fold, with the same two settings. Only folds share their users and items.
 * @type {(state: State, place: string) => State}
 */
function movedTo(state, place) {
  const [a, b] = sides.map((side) => counterpart(findCell(state[side].cell), place));
  const { user, items } = a.dataset === homeCell(state).dataset ? state : { user: "", items: [] };
  return { ...state, user, items, a: { cell: a.id, zoom: [] }, b: { cell: b.id, zoom: [] } };
}

/**
 * Offers matches for what is typed into a field.
 * @type {(field: HTMLInputElement, search: (cell: string, text: string, signal: AbortSignal) => Promise<Item[]>) => void}
 */
function suggest(field, search) {
  field.addEventListener("input", async () => {
    suggesting.abort();
    const { signal } = (suggesting = new AbortController());
    // Suggestions are a convenience: without them, the page still says what is wrong with an id.
    const matches = await search(homeCell(readState()).id, field.value.trim(), signal).catch(() => []);
    if (!signal.aborted) field.list?.replaceChildren(...matches.map(({ id, title }) => new Option(title ?? "", id)));
  });
}

/** Adds the typed item. Commas separate several, unless the text is a suggested id. */
function addToBasket() {
  const [state, typed] = [readState(), itemField.value];
  const suggested = [...(itemField.list?.options ?? [])].some((option) => option.value === typed);
  const added = suggested ? [typed] : typed.split(",").map((id) => id.trim()).filter(Boolean);
  itemField.value = "";
  go(address(unzoomed(state, { items: [...new Set([...state.items, ...added])] })));
}

find("#run").textContent = overview.run;
find("#history", HTMLDetailsElement).open = matchMedia("(min-width: 1100px)").matches;
for (const side of sides) {
  find(`#${side}`).append(fromTemplate("pane"));
  find(`#${side} .cell`).addEventListener("click", () => {
    const state = readState();
    pickCell(peersOf(homeCell(state)), state[side].cell, (cell) => go(address(withPane(state, side, { cell: cell.id, zoom: [] }))));
  });
}
find("#find").addEventListener("submit", (event) => {
  event.preventDefault();
  go(address(unzoomed(readState(), { user: userField.value, items: [] })));
});
find("#add").addEventListener("submit", (event) => {
  event.preventDefault();
  addToBasket();
});
onSelect("#k", (state, k) => unzoomed(state, { k: Number(k) }));
onSelect("#dataset", movedTo);
suggest(userField, async (cell, text, signal) => (await findUsers(cell, text, signal)).map((id) => ({ id })));
suggest(itemField, findItems);
document.addEventListener("click", follow);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  userField.focus();
  userField.select();
});

const showAsLeft = async () => (await show()) && visits.restore();
visits.onReturn(showAsLeft);
showAsLeft();
