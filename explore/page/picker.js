// The dialog that chooses a cell. Looking through it changes nothing: only a choice does.

import { count, find, make } from "./dom.js";

/** @import {Cell} from "./api.js" */

const mostRows = 300;
const dialog = find("#picker", HTMLDialogElement);
const search = find("input", HTMLInputElement, dialog);
const rows = find(".choices", HTMLElement, dialog);

/**
 * Returns a cell's whole name, id and mark. The words that another cell lacks stand out.
 * @type {(cell: Cell, other?: Cell) => Node[]}
 */
export function describeCell(cell, other) {
  const theirs = other?.label.split(" ");
  const words = cell.label.split(" ").filter(Boolean).map((word) => make(theirs && !theirs.includes(word) ? "b" : "span", word));
  const mark = make("span", cell.mark ?? "");
  mark.className = "badge mark";
  mark.hidden = !cell.mark;
  return [make("div", make("strong", cell.model), ...words.flatMap((word) => [" ", word])), make("div", make("code", cell.id), " ", mark)];
}

/**
 * Opens the dialog. The best cells come first, and then the others in the sweep's order.
 * @type {(cells: Cell[], current: string, choose: (cell: Cell) => void) => void}
 */
export function pickCell(cells, current, choose) {
  /** @param {Cell} cell */
  const standing = (cell) => Number(Boolean(cell.best)) + Number(Boolean(cell.mark));
  const ordered = [...cells].sort((a, b) => standing(b) - standing(a));
  /** @param {Cell} cell */
  const row = (cell) => {
    const button = make("button", ...describeCell(cell));
    button.ariaCurrent = String(cell.id === current);
    button.onclick = () => {
      dialog.close();
      choose(cell);
    };
    return button;
  };
  const fill = () => {
    const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = ordered.filter((cell) => {
      const text = ` model=${cell.model} ${cell.label} ${cell.id} ${cell.mark ?? ""}`.toLowerCase();
      return wanted.every((word) => text.includes(word));
    });
    rows.replaceChildren(...found.slice(0, mostRows).map(row));
    find("[role=status]", HTMLElement, dialog).textContent =
      `${found.length.toLocaleString("en")} of ${count(cells.length, "cell")}${found.length > mostRows ? `; showing the first ${mostRows}` : ""}`;
  };
  search.value = "";
  search.oninput = fill;
  fill();
  dialog.showModal();
}

dialog.addEventListener("keydown", (event) => {
  const stops = [search, ...rows.querySelectorAll("button")];
  const at = stops.findIndex((stop) => stop === event.target);
  if (event.key === "ArrowDown") stops[at + 1]?.focus();
  else if (event.key === "ArrowUp") stops[at - 1]?.focus();
  else return;
  event.preventDefault();
});
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  rows.querySelector("button")?.click();
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close()); // a click beside it
