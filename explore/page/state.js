// The page's whole state, which lives in its address.

import { bestOf, findCell, overview, peersOf } from "./cells.js";

/**
 * @typedef {"a" | "b"} Side
 * @typedef {{cell: string, zoom: string[]}} Pane
 * @typedef {{user: string, items: string[], k: number, a: Pane, b: Pane}} State the items are a basket, oldest first
 */

/** @type {Side[]} */
export const sides = ["a", "b"];

/**
 * Reads the address. It spells out shortened cell ids, and fills in the cells and k that are left out.
 * @returns {State}
 */
export function readState() {
  const query = new URLSearchParams(location.search);
  const [a, b] = sides.map((side) => query.get(side)?.trim() ?? "");
  const first = findCell(a) ?? bestOf(peersOf(findCell(b) ?? overview.cells[0]));
  const peers = peersOf(first);
  const second = peers.find((cell) => cell.mark && cell.model !== first.model) ?? peers[(peers.indexOf(first) + 1) % peers.length];
  return {
    user: query.get("user") ?? "",
    items: query.getAll("item"),
    k: Number(query.get("k") ?? overview.k),
    a: { cell: findCell(a)?.id ?? (a || first.id), zoom: query.getAll("zoom-a") },
    b: { cell: findCell(b)?.id ?? (b || second.id), zoom: query.getAll("zoom-b") },
  };
}

/**
 * Returns the cell whose data set and fold the page shows.
 * @param {State} state
 */
export const homeCell = (state) => findCell(state.a.cell) ?? findCell(state.b.cell) ?? overview.cells[0];

/** @param {State} state */
export function address(state) {
  const query = new URLSearchParams({ user: state.user, k: String(state.k) });
  for (const id of state.items) query.append("item", id);
  for (const side of sides) {
    query.set(side, state[side].cell);
    for (const item of state[side].zoom) query.append(`zoom-${side}`, item);
  }
  return `?${query}`;
}

/**
 * Returns the state with other lists to show, in which no zoom applies.
 * @type {(state: State, change: Partial<State>) => State}
 */
export function unzoomed(state, change) {
  const next = { ...state, ...change };
  return { ...next, a: { ...next.a, zoom: [] }, b: { ...next.b, zoom: [] } };
}

/** @type {(state: State, side: Side, change: Partial<Pane>) => State} */
export const withPane = (state, side, change) => ({ ...state, [side]: { ...state[side], ...change } });
