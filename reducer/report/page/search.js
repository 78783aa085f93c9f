// The plots of a search: quality against work, and along each parameter.

/**
 * @typedef {object} Trial
 * @property {string} Model
 * @property {Record<string, string>} Params
 * @property {number} Round
 * @property {number} Work
 * @property {number} Figure
 * @property {string} Text
 * @property {boolean} [Outside]
 */

/** A trial's dot has its tip as its label, and no row in the table of settings. */
const trialTips = { describe: (/** @type {Setting} */ setting) => setting.Label, missed: new Map() };

/** @type {(trial: Trial, x: number) => Point} */
function trialPoint(trial, x) {
  const { Model, Params } = trial;
  const Label = [
    [Model, ...Object.entries(Params).map(([name, value]) => `${name}=${value}`)].join(" "),
    `${data.Select.metric} ${trial.Text}, in round ${trial.Round}`, trial.Outside && "misses the bound",
  ].filter(Boolean).join("\n");
  return { x, y: trial.Figure, setting: { Model, Params, Label, Dataset: "", Cells: [], Figures: {} } };
}

/** @type {(trials: Trial[], xOf: (trial: Trial) => number, shape: {width: number, height: number, x: Scale, xTitle: string}) => Plot} */
function trialPlot(trials, xOf, shape) {
  const y = linearScale(trials.map((trial) => trial.Figure), 4);
  const plot = new Plot(trialTips, [], { ...shape, y, yTitle: `validation ${data.Select.metric}@${data.Select.k}` });
  for (const [model, own] of groupBy(trials, (trial) => trial.Model)) {
    const outside = own.filter((trial) => trial.Outside);
    plot.dots(own.map((trial) => trialPoint(trial, xOf(trial))), colourOf(model), 3, 0.85);
    if (outside.length) plot.dots(outside.map((trial) => trialPoint(trial, xOf(trial))), "var(--card)", 1.8);
  }
  return plot;
}

/**
 * Returns the trials that were the best so far when they ended.
 * @param {Trial[]} trials
 */
function records(trials) {
  const sign = signOf(data.Select.metric);
  /** @type {Trial[]} */
  const best = [];
  for (const trial of trials) {
    if (!trial.Outside && (!best.length || sign * trial.Figure > sign * best[best.length - 1].Figure)) best.push(trial);
  }
  return best;
}

/** @type {(trials: Trial[], width: number) => Element[]} */
function workPlot(trials, width) {
  const best = records(trials);
  const lead = best.at(-1)?.Figure ?? 0;
  const shown = trials.filter((trial) => !lead || best.includes(trial) || Math.abs(trial.Figure / lead - 1) <= 0.3);
  const end = trials[trials.length - 1].Work;
  const plot = trialPlot(shown, (trial) => trial.Work, { width, height: 300, x: linearScale([0, end]), xTitle: "work spent, in estimated seconds of one core" });
  const steps = best.flatMap((trial, n) => [[trial.Work, trial.Figure], [best[n + 1]?.Work ?? end, trial.Figure]]);
  if (steps.length) plot.line(steps, { stroke: "currentColor", "stroke-width": 1.5 });
  return [
    make("h3", {}, "Quality against work"), plot.svg,
    legend([...new Set(shown.map((trial) => trial.Model))].map((model) => [model, colourOf(model)])),
    note("Each dot is a trial, and the line is the best so far.", trials.some((trial) => trial.Outside) && "A hollow dot misses the bound.",
      shown.length < trials.length && `${trials.length - shown.length} trials that are over 30% from the best are not drawn.`),
  ];
}

/** @type {(trials: Trial[], parameter: string) => Element[]} */
function effectPlot(trials, parameter) {
  const own = trials.filter((trial) => parameter in trial.Params);
  const values = own.map((trial) => trial.Params[parameter]);
  if (new Set(values).size < 2) return [];
  const { scale, place } = parameterAxis(values);
  return [make("figure", {}, trialPlot(own, (trial) => place(trial.Params[parameter]), { width: 380, height: 200, x: scale, xTitle: parameter }).svg)];
}

/** @type {(view: View, width: number) => Element[]} */
function searchPlots(view, width) {
  const trials = view.board.Trials ?? [];
  if (!trials.length) return [];
  const byModel = groupBy(trials, (trial) => trial.Model);
  const models = new Set([...view.picks.map((pick) => pick.Model), ...byModel.keys()].filter((model) => byModel.has(model)));
  const effects = [...models].flatMap((model, n) => {
    const own = byModel.get(model) ?? [];
    const plots = [...new Set(own.flatMap((trial) => Object.keys(trial.Params)))].flatMap((parameter) => effectPlot(own, parameter));
    if (!plots.length) return [];
    return [make("details", { open: n === 0 || printing ? "" : undefined },
      make("summary", {}, `${model}: ${own.length} trials`), make("div", { class: "plots" }, plots))];
  });
  return [...workPlot(trials, width), make("h3", {}, "Each parameter's effect"),
    note("Trials differ in several parameters at once, so read each plot along its best edge."), ...effects];
}
