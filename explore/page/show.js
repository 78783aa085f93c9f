// Fetches and shows what the address says.

import { findUsers, getList, getUser } from "./api.js";
import { showBasket } from "./basket.js";
import { findCell, overview, peersOf } from "./cells.js";
import { find, setChoices, showProblem } from "./dom.js";
import { showPane } from "./pane.js";
import { describeCell } from "./picker.js";
import { showGroup, showProfile } from "./profile.js";
import { address, homeCell, readState, sides, unzoomed } from "./state.js";
import * as visits from "./visits.js";

/**
 * @import {List, User} from "./api.js"
 * @import {Side, State} from "./state.js"
 */

const main = find("main");
let loading = new AbortController();

/** @param {unknown} error */
const asError = (error) => (error instanceof Error ? error : new Error(String(error)));

/** Shows what the address says. It returns false if a later call has overtaken it. */
export async function show() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const state = readState();
  main.ariaBusy = "true";
  // Until the answer comes, these would lead on from a page that has been left.
  for (const link of document.querySelectorAll("main a, #find a")) link.removeAttribute("href");
  showControls(state);

  const [user, ...lists] = await Promise.all([loadUser(state, signal).catch(asError), ...loadLists(state, signal)]);
  if (signal.aborted) return false;
  const known = user instanceof Error ? undefined : user;
  state.user = known?.id ?? state.user;
  visits.replace(address(state));
  document.title = `${state.items.length > 0 ? "Basket" : `User ${state.user}`} · ${overview.run} · meander`;
  showProblem(find("#problem"), user);
  showUser(state, known);
  const loaded = lists.flatMap((list) => (list instanceof Error ? [] : [list]));
  showGroup(loaded);
  showBasket(state, loaded);
  const shown = user instanceof Error ? [] : lists;
  sides.forEach((side, n) => showPane(state, side, shown[n], shown[1 - n]));
  main.hidden = false;
  main.ariaBusy = "false";
  return true;
}

/**
 * Returns the state's user or, where it names none, the data set's first.
 * @type {(state: State, signal: AbortSignal) => Promise<string>}
 */
const userOf = async (state, signal) => state.user || (await findUsers(homeCell(state).id, "", signal))[0];

/** @type {(state: State, signal: AbortSignal) => Promise<User | undefined>} */
const loadUser = async (state, signal) => (state.items.length > 0 ? undefined : getUser(homeCell(state).id, await userOf(state, signal), signal));

/** @type {(state: State, signal: AbortSignal) => Promise<List | Error>[]} */
function loadLists(state, signal) {
  /** @param {Side} side */
  const load = async (side) => {
    const { cell, zoom } = state[side];
    const [own, home] = [findCell(cell)?.place, homeCell(state).place];
    if (own !== undefined && own !== home) {
      throw new Error(`Cell ${cell} is of ${own}, and this page shows ${home}. The same user id can mean someone else there, ` +
        "or another history. Choose another cell above.");
    }
    return getList({ cell, user: await userOf(state, signal), items: state.items, k: state.k, zoom }, signal);
  };
  return sides.map((side) => load(side).catch(asError));
}

/** @param {State} state */
function showControls(state) {
  const home = homeCell(state);
  const places = [...new Set(overview.cells.map((cell) => cell.place))];
  const cutoffs = [...new Set([...overview.cutoffs, state.k])].map(String);
  find("#user", HTMLInputElement).value = state.items.length > 0 ? "" : state.user;
  setChoices(find("#dataset", HTMLSelectElement), places, home.place);
  setChoices(find("#k", HTMLSelectElement), cutoffs, String(state.k));
  find("#dataset-field").hidden = places.length < 2;
  find("#k-field").hidden = cutoffs.length < 2;
  find("#b").hidden = peersOf(home).length < 2 && state.a.cell === state.b.cell;
  const cells = sides.map((side) => findCell(state[side].cell));
  sides.forEach((side, n) => {
    const cell = cells[n];
    find(`#${side} .cell`).replaceChildren(...(cell ? describeCell(cell, cells[1 - n]) : ["Choose a cell"]));
  });
}

/** @type {(state: State, user: User | undefined) => void} */
function showUser(state, user) {
  find("#profile").hidden = !user;
  if (!user) return;
  const field = find("#user", HTMLInputElement);
  if (field.value.trim() === "" || field.value.trim() === user.id) field.value = user.id; // unless another id is being typed
  showProfile(user);
  for (const step of /** @type {const} */ (["previous", "next"])) {
    const id = user[step];
    if (id !== undefined) find(`#${step}`).setAttribute("href", address(unzoomed(state, { user: id })));
  }
}
