// @ts-check
// The page's whole state, which lives in its address.

/**
 * @import {Overview} from "./api.js"
 * @typedef {"a" | "b"} Side
 * @typedef {{cell: string, zoom: string[]}} Pane
 * @typedef {{user: string, k: number, a: Pane, b: Pane}} State
 */

/** @type {Side[]} */
export const sides = ["a", "b"];

/**
 * Returns the cells that can stand beside one: those of its data set and fold.
 * @param {Overview} overview
 * @param {string} id
 */
export function peers(overview, id) {
  const dataset = (overview.cells.find((cell) => cell.id === id) ?? overview.cells[0]).dataset;
  return overview.cells.filter((cell) => cell.dataset === dataset);
}

/**
 * Reads the address, and fills in the cells and k that it leaves out.
 * @param {Overview} overview
 * @returns {State}
 */
export function readState(overview) {
  const query = new URLSearchParams(location.search);
  const a = query.get("a") ?? overview.best;
  const cells = peers(overview, a);
  const following = cells[(cells.findIndex((cell) => cell.id === a) + 1) % cells.length];
  return {
    user: query.get("user") ?? "",
    k: Number(query.get("k") ?? overview.k),
    a: { cell: a, zoom: query.getAll("zoom-a") },
    b: { cell: query.get("b") ?? following.id, zoom: query.getAll("zoom-b") },
  };
}

/** @param {State} state */
export function address(state) {
  const query = new URLSearchParams({ user: state.user, k: String(state.k) });
  for (const side of sides) {
    query.set(side, state[side].cell);
    for (const item of state[side].zoom) query.append(`zoom-${side}`, item);
  }
  return `?${query}`;
}

/**
 * Returns the state with other lists to show, in which no zoom applies.
 * @param {State} state
 * @param {{user?: string, k?: number}} change
 * @returns {State}
 */
export function unzoomed(state, change) {
  return { ...state, ...change, a: { ...state.a, zoom: [] }, b: { ...state.b, zoom: [] } };
}

/** @type {(state: State, side: Side, change: Partial<Pane>) => State} */
export const withPane = (state, side, change) => ({ ...state, [side]: { ...state[side], ...change } });
