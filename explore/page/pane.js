// One of the two lists, with its zoom trail.

import { count, find, fromTemplate, make, nameOf, showProblem } from "./dom.js";
import { address, withPane } from "./state.js";

/**
 * @import {Entry, List} from "./api.js"
 * @import {Side, State} from "./state.js"
 */

/**
 * @param {State} state
 * @param {Side} side
 * @param {List | Error | undefined} answer none where the user is unknown
 * @param {List | Error | undefined} other the list beside it
 */
export function showPane(state, side, answer, other) {
  const pane = find(`#${side}`);
  /** @param {string} selector */
  const part = (selector) => find(selector, HTMLElement, pane);
  /** @param {string[]} zoom */
  const zoomed = (zoom) => address(withPane(state, side, { zoom }));
  const { zoom } = state[side];
  const list = answer instanceof Error ? undefined : answer;

  showProblem(part(".problem"), answer);
  part(".summary").replaceChildren(...(list ? summary(list) : []));
  part(".trail").hidden = zoom.length === 0 || !answer;
  part(".back").setAttribute("href", zoomed(zoom.slice(0, -1)));
  part(".trail ol").replaceChildren(
    ...["All", ...(list?.zoom.map(nameOf) ?? [])].map((name, depth) => {
      const step = make("a", make("bdi", name));
      if (depth < zoom.length) step.href = zoomed(zoom.slice(0, depth));
      else step.ariaCurrent = "location";
      return make("li", step);
    }),
  );

  const compared = !other || other instanceof Error || state.a.cell === state.b.cell ? [] : other.items;
  const beside = new Set(compared.map((entry) => entry.id));
  const entries = list?.items ?? [];
  part(".list").replaceChildren(...entries.map((entry) => row(entry, zoomed([...zoom, entry.id]), beside)));
}

/** @param {List} list */
function summary(list) {
  if (list.items.length === 0) return ["The model scores no item for this history."];
  const facts = [`${list.items.length} of ${count(list.candidates, "candidate")}`];
  if (list.ild !== undefined) facts.push(`mean distance ${list.ild.toFixed(3)}`);
  if (list.basket) return [facts.join(" · ")]; // nothing is held out from a basket
  if (!list.evaluated) facts.push("user not evaluated");
  const hits = make("strong", count(list.items.filter((entry) => entry.hit).length, "hit"));
  return [hits, ...facts.map((fact) => ` · ${fact}`)];
}

/**
 * @param {Entry} entry
 * @param {string} zoomAddress
 * @param {Set<string>} beside the items of the other list
 */
function row(entry, zoomAddress, beside) {
  const item = find("li", HTMLElement, fromTemplate("entry"));
  /** @param {string} selector */
  const part = (selector) => find(selector, HTMLElement, item);
  item.dataset.item = entry.id;
  item.classList.toggle("is-hit", entry.hit);
  part(".rank").textContent = String(entry.rank);
  part(".rank").title = `Score ${entry.score}`;
  part(".title").textContent = nameOf(entry);
  part(".title").title = `Item ${entry.id}`;
  part(".genres").textContent = entry.genres?.join(", ") ?? "";
  part(".hit").hidden = !entry.hit;
  part(".both").hidden = !beside.has(entry.id);

  const zoom = part(".zoom");
  zoom.hidden = entry.cluster < 2;
  zoom.setAttribute("href", zoomAddress);
  zoom.ariaLabel = `More like this: ${nameOf(entry)}, which stands for ${count(entry.cluster, "item")}`;
  part(".count").textContent = String(entry.cluster);
  return item;
}
