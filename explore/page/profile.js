// The card that says who a user is.

import { count, find, make, nameOf } from "./dom.js";

/** @import {Item, List, User} from "./api.js" */

const shownAtFirst = 10;
const genresShown = 5;

/** @param {User} user */
export function showProfile(user) {
  find("#who").replaceChildren("User ", make("bdi", user.id));
  find("#facts").textContent = `${count(user.history.length, "item")} in training, ${user.held_out.length} held out`;
  find("#taste").replaceChildren(...commonGenres(user.history).map(([genre, share]) => genreBar(genre, share)));
  showItems(find("#history"), "History", user.history);
  showItems(find("#held-out"), "Held out", user.held_out);
}

/**
 * Names the user's group under the first of the lists' cells that has groups.
 * @param {List[]} lists
 */
export function showGroup(lists) {
  const list = lists.find((list) => list.group !== "all");
  const group = find("#group");
  group.hidden = !list;
  if (!list) return;
  const badge = make("span", `Group: ${list.group}`);
  badge.className = "badge group";
  const { percentile } = list;
  group.replaceChildren(badge, percentile === undefined ? "Unclassified" : `More varied than ${Math.round(100 * percentile)}% of users`);
}

/**
 * @param {Item[]} items
 * @returns {[genre: string, share: number][]}
 */
function commonGenres(items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const genre of items.flatMap((item) => item.genres ?? [])) counts.set(genre, (counts.get(genre) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, genresShown).map(([genre, n]) => [genre, n / items.length]);
}

/** @type {(genre: string, share: number) => HTMLElement} */
function genreBar(genre, share) {
  const bar = make("i");
  bar.style.setProperty("--share", String(share));
  return make("li", make("bdi", genre), bar, make("span", `${Math.round(100 * share)}%`));
}

/** @type {(section: HTMLElement, heading: string, items: Item[]) => void} */
function showItems(section, heading, items) {
  const list = find("ol", HTMLElement, section);
  const more = find("button", HTMLElement, section);
  /** @param {Item[]} shown */
  const fill = (shown) => {
    list.replaceChildren();
    for (const item of shown) list.append(make("li", make("bdi", nameOf(item))));
    more.hidden = shown.length === items.length;
  };
  section.hidden = items.length === 0;
  find("summary", HTMLElement, section).textContent = heading;
  more.textContent = `Show all ${items.length.toLocaleString("en")}`;
  more.onclick = () => {
    fill(items);
    find("summary", HTMLElement, section).focus();
  };
  fill(items.slice(0, shownAtFirst));
}
