// Every action changes the state, and the page then shows what the state says.
// A screen shows one leaderboard. Paper shows them all, with every row.

const articles = elements("article");
const boardNames = data.Boards.map((board) => board.Name);
const mostButtons = 5;
const paperWidth = 680; // in pixels: that of A4 and Letter, less their margins
let state = readState();
let printing = false;
let drawnWidth = 0;

const chosenBoard = () => Math.max(0, boardNames.indexOf(state.data));

/** @type {Update} */
function update(change) {
  state = { ...state, ...change };
  history[change.data === undefined ? "replaceState" : "pushState"](null, "", addressOf(state));
  const onlyTable = Object.keys(change).every((key) => key === "sort" || key === "filter");
  const n = chosenBoard();
  if (onlyTable) drawTable(element(".settings .card", articles[n]), new View(data.Boards[n], state), state, update);
  else draw();
}

/**
 * Returns the pixels that a plot has inside a card, so that its text keeps its size.
 * @param {HTMLElement} card
 */
function widthOf(card) {
  const style = getComputedStyle(card);
  return printing ? paperWidth : Math.max(260, card.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight));
}

/**
 * Returns a chooser for one key of the state. It keeps the focus when it is drawn again.
 * @type {(label: string, key: keyof State, options: string[], value: string, holder: HTMLElement) => Element[]}
 */
function control(label, key, options, value, holder) {
  if (options.length < 2) return [];
  return [chooser(label, options, value, (option) => {
    update({ [key]: option });
    element(`select[name="${label}"]`, holder).focus({ preventScroll: true });
  })];
}

/** @type {(article: HTMLElement, view: View, own: State) => void} */
function drawBoard(article, view, own) {
  /** @param {HTMLElement} holder */
  const switches = (holder) => [
    ...control("Split", "split", view.splits, view.split, holder), ...control("k", "k", data.Cutoffs.map(String), view.k, holder),
  ];
  const pareto = element(".pareto", article);
  pareto.replaceChildren(
    make("div", { class: "bar" }, make("h3", {}, `${view.metric} against ${view.across}`),
      control("y", "metric", view.metrics, view.metric, pareto), control("x", "across", view.metrics, view.across, pareto), switches(pareto)),
    ...paretoPlot(view, widthOf(pareto)));
  const controls = element(".controls", article);
  controls.replaceChildren(...control("Metric", "metric", view.metrics, view.metric, controls), ...switches(controls));

  for (const card of elements(".trials", article)) card.replaceChildren(...searchPlots(view, widthOf(card)));

  /** @type {Record<string, (view: View, width: number) => Element[]>} */
  const plots = { curves: parameterCards, walks: walkCards, groups: groupsPlot };
  for (const [name, plot] of Object.entries(plots)) {
    const section = element(`.${name}`, article);
    const holder = element(":scope > div", section);
    section.hidden = false;
    holder.replaceChildren(...plot(view, widthOf(holder)));
    section.hidden = !holder.childElementCount;
  }
  element(".settings", article).hidden = false;
  drawTable(element(".settings .card", article), view, own, update, printing ? Infinity : pageRows);
}

function drawNavigation() {
  /** @param {string} name */
  const show = (name) => update({ data: name, filter: "" });
  const boards = element("#boards");
  const focused = boards.contains(document.activeElement);
  const chosen = boardNames[chosenBoard()];
  boards.hidden = boardNames.length < 2;
  boards.replaceChildren(...(boardNames.length > mostButtons
    ? [chooser("Data set", boardNames, chosen, show)]
    : boardNames.map((name) => make("button", { click: () => show(name), "aria-pressed": String(name === chosen) }, name))));
  if (focused) element("select, [aria-pressed=true]", boards).focus();
  element("nav").replaceChildren(...elements("section").filter((section) => !section.closest("[hidden]"))
    .map((section) => make("button", { click: () => section.scrollIntoView() }, section.dataset.title)));
}

function draw() {
  if (!data.Boards.length) return; // every cell failed
  const chosen = chosenBoard();
  const { scrollX, scrollY } = window; // a section that is being redrawn is short for a moment
  tip.hidden = true;
  drawnWidth = innerWidth;
  for (const facts of elements(".dataset")) facts.hidden = !printing && facts.dataset.name !== data.Boards[chosen].Dataset;
  articles.forEach((article, n) => {
    article.hidden = !printing && n !== chosen;
    const view = article.hidden ? undefined : new View(data.Boards[n], state);
    if (view?.metrics.length) drawBoard(article, view, n === chosen ? state : { ...state, filter: "" });
  });
  drawNavigation();
  scrollTo(scrollX, scrollY);
}

/** @param {boolean} now */
function setPrinting(now) {
  if (printing === now) return;
  printing = now;
  draw();
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (event) => setPrinting(event.matches));
addEventListener("resize", () => printing || innerWidth === drawnWidth || draw());
addEventListener("hashchange", () => {
  state = readState();
  draw();
});
addEventListener("scroll", () => (tip.hidden = true));
addEventListener("pointerdown", (event) => {
  if (!(event.target instanceof Element && event.target.closest(".plot"))) tip.hidden = true;
});
addEventListener("find", (event) => {
  update({ filter: /** @type {CustomEvent<string>} */ (event).detail });
  element(".settings", articles[chosenBoard()]).scrollIntoView({ behavior: "smooth" });
});
draw();
