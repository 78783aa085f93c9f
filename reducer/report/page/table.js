// The table of all settings. It sorts and filters every row, and draws a page of them.

/**
 * A column's key is what it sorts by. First is the order that a first click gives it: 1 or -1.
 * @typedef {object} Column
 * @property {string} name
 * @property {(setting: Setting) => string | number | undefined} key
 * @property {(setting: Setting) => Child | Child[]} draw
 * @property {number} first
 * @property {string} [doc] only columns of numbers have one
 */

const pageRows = 15;
// On paper, more columns of numbers than this go into further tables.
const printedNumbers = 7;

/** @type {(view: View) => Column[]} */
function columnsOf(view) {
  const { metric } = view;
  /** @type {(name: string, key: (setting: Setting) => string, draw?: Column["draw"]) => Column} */
  const words = (name, key, draw = key) => ({ name, key, draw, first: 1 });
  /** @type {(name: string) => Column} */
  const ofMetric = (name) => ({
    name, first: -signOf(name), doc: metricCalled(name).Doc, key: (s) => view.mean(s, name),
    draw: (s) => [view.text(s, name, "Texts"), name === metric && make("small", {}, view.aside(s, name))],
  });
  /** @type {(name: string, field: "Users" | "Short" | "Empty", doc: string) => Column} */
  const ofCount = (name, field, doc) => ({
    name, doc, first: -1, key: (s) => view.figures(s)?.[field], draw: (s) => numberText(view.figures(s)?.[field] ?? 0),
  });
  /** @type {Column} */
  const spread = {
    name: "spread", first: 1, doc: `The standard deviation of ${metric} between folds and seeds.`,
    key: (s) => (view.text(s, metric, "Spreads") ? Number(view.text(s, metric, "Spreads")) : undefined),
    draw: (s) => view.text(s, metric, "Spreads"),
  };
  const anyShort = view.settings.some((s) => view.figures(s)?.Short);
  return [
    words("model", (s) => s.Model, (s) => [swatch(colourOf(s.Model)), s.Model]),
    words("cell", (s) => s.Cells[0]),
    words("setting", (s) => s.Label || view.misses(s), (s) => [s.Label, view.misses(s) && make("small", { class: "missed" }, view.misses(s))]),
    ofMetric(metric), spread,
    ...[...new Set([view.across, ...view.metrics])].filter((name) => name !== metric).map(ofMetric),
    ofCount("users", "Users", "The users who were evaluated."),
    ...(anyShort ? [ofCount("short", "Short", "Lists with fewer than k items."), ofCount("empty", "Empty", "Lists with no item.")] : []),
  ].filter((column) => view.settings.some((setting) => (column.key(setting) ?? "") !== ""));
}

/**
 * Draws the table into its card. A state's sort is a column's name, after a minus if it descends.
 * @param {HTMLElement} card
 * @param {View} view
 * @param {State} state
 * @param {Update} update
 * @param {number} shown how many rows to draw; Infinity is for paper
 */
function drawTable(card, view, state, update, shown = pageRows) {
  const columns = columnsOf(view);
  const asked = columns.find((column) => column.name === state.sort.replace(/^-/, ""));
  const by = asked ?? columns.find((column) => column.name === view.metric) ?? columns[0];
  const sign = asked ? (state.sort.startsWith("-") ? -1 : 1) : by.first;
  const collator = new Intl.Collator("en", { numeric: true });
  const { settings, reason } = filtered(view, columns, state.filter);
  const rows = settings.map((setting) => ({ setting, key: by.key(setting) })).sort(({ key: a }, { key: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return sign * (by.doc ? Number(a) - Number(b) : collator.compare(String(a), String(b)));
  }).slice(0, shown).map((row) => row.setting);

  /** @param {Column} column */
  const marks = (column) => ({ class: column.doc && "number", "data-column": column.name });
  /** @param {Column} column */
  const heading = (column) => {
    const click = () => {
      update({ sort: ((column === by ? -sign : column.first) < 0 ? "-" : "") + column.name });
      element("[aria-sort] button", card).focus();
    };
    const order = column === by ? (sign > 0 ? "ascending" : "descending") : undefined;
    return make("th", { ...marks(column), scope: "col", title: column.doc, "aria-sort": order }, make("button", { click }, column.name));
  };
  /** @param {Column[]} some */
  const tableOf = (some) => make("table", {},
    make("thead", {}, make("tr", {}, some.map(heading))),
    make("tbody", {}, rows.map((setting) => make("tr", { class: view.picks.includes(setting) ? "pick" : undefined },
      some.map((column) => make("td", marks(column), column.draw(setting)))))));

  const numbers = columns.filter((column) => column.doc);
  const width = shown === Infinity ? printedNumbers : numbers.length;
  const tables = [];
  for (let from = 0; from < numbers.length; from += width) {
    tables.push(tableOf([...columns.filter((column) => !column.doc), ...numbers.slice(from, from + width)]));
  }
  element(".scroll", card).replaceChildren(...tables);
  element("[role=status]", card).textContent =
    `${numberText(settings.length)} of ${numberText(view.settings.length)} settings: ${view.scope}. ${reason}`;
  element(".cautions", card).textContent = cautions(...view.metrics);

  const filter = /** @type {HTMLInputElement} */ (element("input", card));
  if (filter.value !== state.filter) filter.value = state.filter;
  filter.oninput = () => update({ filter: filter.value });
  const more = element(".more", card);
  more.hidden = settings.length <= shown;
  more.onclick = () => drawTable(card, view, state, update, 4 * shown);
}
