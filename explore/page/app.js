// @ts-check
// Every action changes the address, and the page then shows what the address says.

import { findUsers, getList, getOverview, getUser } from "./api.js";
import { find, fromTemplate, setChoices, showProblem } from "./dom.js";
import { showPane } from "./pane.js";
import { showGroup, showProfile } from "./profile.js";
import { address, peers, readState, sides, unzoomed, withPane } from "./state.js";

/**
 * @import {Cell, List, User} from "./api.js"
 * @import {State} from "./state.js"
 */

const main = find("main");
const problem = find("#problem");
const userField = find("#user", HTMLInputElement);
const datasetField = find("#dataset", HTMLSelectElement);
const kField = find("#k", HTMLSelectElement);

const overview = await getOverview().catch((error) => {
  showProblem(problem, error);
  throw error;
});
let loading = new AbortController();
let suggesting = new AbortController();

/** @param {string} to */
function go(to) {
  history.pushState(null, "", to);
  return show();
}

/** Shows what the address says. A later call overtakes an earlier one. */
async function show() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const state = readState(overview);
  main.ariaBusy = "true";
  try {
    state.user ||= (await findUsers(state.a.cell, "", signal))[0];
    history.replaceState(null, "", address(state));
    showControls(state);
    const [user, ...lists] = await Promise.all([
      getUser(state.a.cell, state.user, signal),
      ...sides.map((side) => getList(state[side].cell, state.user, state.k, state[side].zoom, signal).catch(asError)),
    ]);
    signal.throwIfAborted();
    showUser(state, user, lists);
    showProblem(problem);
  } catch (error) {
    if (signal.aborted) return;
    showProblem(problem, error);
  }
  main.hidden = !problem.hidden;
  main.ariaBusy = "false";
}

/** @param {unknown} error */
const asError = (error) => (error instanceof Error ? error : new Error(String(error)));

/** @param {State} state */
function showControls(state) {
  document.title = `User ${state.user} · ${overview.run} · meander`;
  userField.value = state.user;
  const cells = peers(overview, state.a.cell);
  const datasets = [...new Set(overview.cells.map((cell) => cell.dataset))];
  setChoices(datasetField, datasets.map((name) => [name, name]), cells[0].dataset);
  const cutoffs = [...new Set([...overview.cutoffs, state.k])].map(String);
  setChoices(kField, cutoffs.map((k) => [k, k]), String(state.k));
  find("#dataset-field").hidden = datasets.length < 2;
  find("#k-field").hidden = cutoffs.length < 2;
  find("#b").hidden = cells.length < 2;
  const choices = cellChoices(cells);
  for (const side of sides) {
    const select = find(`#${side} .cell`, HTMLSelectElement);
    setChoices(select, choices, state[side].cell);
    select.title = `Cell ${state[side].cell}: ${cells[select.selectedIndex]?.label ?? "unknown"}`;
  }
}

/**
 * Labels cells without the parameters that all of them share.
 * @param {Cell[]} cells
 * @returns {[label: string, id: string][]}
 */
function cellChoices(cells) {
  const labels = cells.map((cell) => cell.label.split(" "));
  const shared = labels[0].slice(1).filter((word) => cells.length > 1 && labels.every((label) => label.includes(word)));
  return cells.map((cell, n) => [labels[n].filter((word) => !shared.includes(word)).join(" "), cell.id]);
}

/** @type {(state: State, user: User, lists: (List | Error)[]) => void} */
function showUser(state, user, lists) {
  showProfile(user);
  showGroup(lists.flatMap((list) => (list instanceof Error ? [] : [list])));
  for (const step of /** @type {const} */ (["previous", "next"])) {
    const link = find(`#${step}`, HTMLAnchorElement);
    if (user[step] === undefined) link.removeAttribute("href");
    else link.href = address(unzoomed(state, { user: user[step] }));
  }
  sides.forEach((side, n) => showPane(state, side, lists[n], lists[1 - n]));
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
  const before = readState(overview);
  await go(link.href);
  if (!side) return;
  const list = find(`#${side} .list`);
  const left = before[side].zoom[readState(overview)[side].zoom.length];
  const row = [...list.querySelectorAll("li")].find((row) => row.dataset.item === left);
  if (row) return find(".zoom", HTMLElement, row).focus();
  list.focus({ preventScroll: true });
  find(`#${side} .cell`).scrollIntoView({ block: "nearest" });
}

async function suggestUsers() {
  suggesting.abort();
  suggesting = new AbortController();
  // Suggestions are a convenience: without them, Show still says what is wrong.
  const ids = await findUsers(readState(overview).a.cell, userField.value, suggesting.signal).catch(() => []);
  find("#matches").replaceChildren(...ids.map((id) => new Option("", id)));
}

find("#run").textContent = overview.run;
find("#history", HTMLDetailsElement).open = matchMedia("(min-width: 1100px)").matches;
for (const side of sides) {
  find(`#${side}`).append(fromTemplate("pane"));
  const select = find(`#${side} .cell`, HTMLSelectElement);
  select.addEventListener("change", () => go(address(withPane(readState(overview), side, { cell: select.value, zoom: [] }))));
}
find("#find").addEventListener("submit", (event) => {
  event.preventDefault();
  go(address(unzoomed(readState(overview), { user: userField.value })));
});
kField.addEventListener("change", () => go(address(unzoomed(readState(overview), { k: Number(kField.value) }))));
datasetField.addEventListener("change", () => {
  const first = overview.cells.find((cell) => cell.dataset === datasetField.value);
  go(`?${new URLSearchParams({ a: first?.id ?? "", k: kField.value })}`);
});
userField.addEventListener("input", suggestUsers);
document.addEventListener("click", follow);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === userField) return;
  event.preventDefault();
  userField.focus();
  userField.select();
});
addEventListener("popstate", show);
show();
