// What the page knows. The types follow pageData (pagedata.go), which says what each field means.

/**
 * @typedef {{Name: string, Doc: string, LowerIsBetter: boolean, Caution: string}} Metric
 * @typedef {{Split: string, Group: string, K: number}} Slice
 * @typedef {{metric: string, k: number, at_least?: Record<string, number>, at_most?: Record<string, number>}} Rule
 *
 * @typedef {object} Figures
 * @property {number} Users
 * @property {number} Short
 * @property {number} Empty
 * @property {(number | null)[]} Means
 * @property {string[]} Texts
 * @property {string[]} Margins
 * @property {string[]} [Spreads]
 *
 * @typedef {object} Setting
 * @property {string} Dataset
 * @property {string} Model
 * @property {string} Label
 * @property {string} [Segmentation]
 * @property {string[]} Cells
 * @property {Record<string, string>} Params
 * @property {Record<string, Figures | undefined>} Figures
 *
 * @typedef {object} Board
 * @property {string} Name
 * @property {string} Dataset
 * @property {Slice} PickedOn
 * @property {Slice} Shown
 * @property {number[]} Settings
 * @property {number[]} Ranked
 * @property {number[]} Picks
 * @property {Record<number, string[] | undefined>} Missed
 * @property {Trial[]} [Trials]
 */

/** @type {{Metrics: Metric[], Select: Rule, Bounds: Record<string, string>, Cutoffs: number[], Settings: Setting[], Boards: Board[]}} */
const data = JSON.parse(document.getElementById("figures")?.textContent ?? "");
const metricNames = data.Metrics.map((metric) => metric.Name);
const modelNames = [...new Set(data.Settings.map((setting) => setting.Model))];
const palette = ["#2a78c2", "#e07b1a", "#22996b", "#cf4a6b", "#8a63d2", "#a8831a", "#17a2b8", "#7b8794", "#b5542c", "#6aa121", "#d36bc0", "#4a5bd0"];

/** @param {string} model */
const colourOf = (model) => palette[modelNames.indexOf(model) % palette.length];

/** @param {Setting} setting */
const nameOf = (setting) => `${setting.Model} ${setting.Label}`.trim();

/** @param {number[]} places */
const settingsAt = (places) => places.map((n) => data.Settings[n]);

/** @param {string} name */
const metricCalled = (name) => data.Metrics[metricNames.indexOf(name)];

/**
 * Returns 1 for a metric of which more is better, and -1 for one of which less is.
 * @param {string} name
 */
const signOf = (name) => (metricCalled(name).LowerIsBetter ? -1 : 1);

/**
 * Returns the warnings of those among some metrics that are easily misread.
 * @param {...string} names
 */
const cautions = (...names) => [...new Set(names)].map((name) => metricCalled(name).Caution).filter(Boolean).join(" ");
