// The run's cells, and how they relate to one another.

import { getOverview } from "./api.js";
import { find, showProblem } from "./dom.js";

/** @import {Cell} from "./api.js" */

export const overview = await getOverview().catch((error) => {
  showProblem(find("#problem"), error);
  throw error;
});

/**
 * Returns the cell that has an id, or the only one whose id begins with it.
 * @param {string} id
 */
export function findCell(id) {
  const found = id ? overview.cells.filter((cell) => cell.id.startsWith(id)) : [];
  return found.length === 1 ? found[0] : undefined;
}

/**
 * Returns the cells that can stand beside one: those of its data set and fold.
 * @param {Cell} cell
 */
export const peersOf = (cell) => overview.cells.filter((other) => other.place === cell.place);

/** @param {Cell[]} cells */
export const bestOf = (cells) => cells.find((cell) => cell.best) ?? cells.find((cell) => cell.mark) ?? cells[0];

/**
 * Returns the cell of another data set or fold that is most like one: the same
 * setting, or else the best of the same model.
 * @type {(cell: Cell | undefined, place: string) => Cell}
 */
export function counterpart(cell, place) {
  const there = overview.cells.filter((other) => other.place === place);
  const sameModel = there.filter((other) => other.model === cell?.model);
  return sameModel.find((other) => other.label === cell?.label) ?? bestOf(sameModel.length > 0 ? sameModel : there);
}
