// The card of a basket: items that stand in for a user's history.

import { find, make, nameOf } from "./dom.js";
import { address, unzoomed } from "./state.js";

/**
 * @import {List} from "./api.js"
 * @import {State} from "./state.js"
 */

/** @type {(state: State, lists: List[]) => void} */
export function showBasket(state, lists) {
  const known = lists.flatMap((list) => list.basket ?? []);
  const unknown = lists.flatMap((list) => list.unknown ?? []);
  find("#basket").hidden = state.items.length === 0;
  find("#empty").setAttribute("href", address(unzoomed(state, { items: [] })));
  find("#basket ol").replaceChildren(...[...state.items].reverse().map((id) => {
    const name = nameOf(known.find((item) => item.id === id) ?? { id });
    const remove = make("a", "×");
    remove.className = "button";
    remove.href = address(unzoomed(state, { items: state.items.filter((other) => other !== id) }));
    remove.ariaLabel = `Remove ${name}`;
    return make("li", make("span", make("bdi", name), unknown.includes(id) ? " (not in the training data, so ignored)" : ""), remove);
  }));
}
