// The browser's history. Each entry remembers where the page was scrolled to and
// what had the focus. The browser cannot restore those itself, because the lists arrive later.

history.scrollRestoration = "manual";

const newVisit = () => `visit ${Math.random()}`;
/** @type {string} */
let visit = history.state ?? newVisit();

/**
 * Returns a selector that finds an element again when the same address is shown.
 * @param {Element} element
 * @returns {string}
 */
function pathTo(element) {
  const parent = element.parentElement;
  return parent ? `${pathTo(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ":root";
}

function remember() {
  sessionStorage.setItem(visit, JSON.stringify({ scroll: scrollY, focus: pathTo(document.activeElement ?? document.body) }));
}

/** Puts the scroll position and the focus back to where they were when this entry was left. */
export function restore() {
  const saved = JSON.parse(sessionStorage.getItem(visit) ?? "null");
  if (!saved) return;
  const focused = document.querySelector(saved.focus);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  scrollTo(0, saved.scroll);
}

/** @param {string} address */
export function push(address) {
  remember();
  visit = newVisit();
  history.pushState(visit, "", address);
}

/** @param {string} address */
export const replace = (address) => history.replaceState(visit, "", address);

/** @param {() => void} show is called after the browser has gone back or forward */
export function onReturn(show) {
  addEventListener("popstate", () => {
    remember();
    visit = history.state ?? newVisit();
    show();
  });
}

addEventListener("pagehide", remember);
