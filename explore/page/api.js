// What the server answers. The Go types of the same names say what each field means.

/**
 * @typedef {{id: string, model: string, label: string, dataset: string, place: string, best?: boolean, mark?: string}} Cell
 * @typedef {{run: string, cells: Cell[], k: number, cutoffs: number[]}} Overview
 * @typedef {{id: string, title?: string, genres?: string[]}} Item
 * @typedef {Item & {rank: number, score: number, hit: boolean, cluster: number}} Entry
 * @typedef {{id: string, previous?: string, next?: string, history: Item[], held_out: Item[]}} User
 * @typedef {object} List
 * @property {string} cell
 * @property {string} group
 * @property {number} [percentile]
 * @property {boolean} evaluated
 * @property {Item[]} zoom
 * @property {Item[]} [basket]
 * @property {string[]} [unknown]
 * @property {number} candidates
 * @property {number} [ild]
 * @property {Entry[]} items
 */

/**
 * @param {string} path
 * @param {string[][]} query
 * @param {AbortSignal} [signal]
 */
async function get(path, query, signal) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { signal }).catch((cause) => {
    throw new Error("meander explore does not answer; start it again and reload this page", { cause });
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @returns {Promise<Overview>} */
export const getOverview = () => get("run", []);

/** @type {(cell: string, prefix: string, signal?: AbortSignal) => Promise<string[]>} */
export const findUsers = (cell, prefix, signal) => get("users", [["cell", cell], ["prefix", prefix]], signal);

/** @type {(cell: string, user: string, signal: AbortSignal) => Promise<User>} */
export const getUser = (cell, user, signal) => get("user", [["cell", cell], ["user", user]], signal);

/** @type {(cell: string, text: string, signal: AbortSignal) => Promise<Item[]>} */
export const findItems = (cell, text, signal) => get("items", [["cell", cell], ["text", text]], signal);

/**
 * A basket of items, if there are any, stands in for the user.
 * @param {{cell: string, user: string, items: string[], k: number, zoom: string[]}} query
 * @param {AbortSignal} signal
 * @returns {Promise<List>}
 */
export function getList({ cell, user, items, k, zoom }, signal) {
  const repeated = [...items.map((id) => ["item", id]), ...zoom.map((id) => ["zoom", id])];
  return get("list", [["cell", cell], ["user", user], ["k", String(k)], ...repeated], signal);
}
