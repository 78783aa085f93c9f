// The page's state, which lives in its address, and a leaderboard as that state shows it.

/**
 * An empty text means the default. So does a value that the leaderboard on show
 * lacks, which is kept for when another is shown.
 * @typedef {Record<"data" | "split" | "k" | "metric" | "across" | "sort" | "filter", string>} State
 * @typedef {(change: Partial<State>) => void} Update
 */

/** @returns {State} */
function readState() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const get = (name) => fields.get(name) ?? "";
  return { data: get("data"), split: get("split"), k: get("k"), metric: get("metric"), across: get("across"), sort: get("sort"), filter: get("filter") };
}

/** @param {State} state */
const addressOf = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

/** @type {(options: string[], ...wanted: string[]) => string} */
const firstAmong = (options, ...wanted) => wanted.find((value) => options.includes(value)) ?? options[0];

// View is one leaderboard at one split and k, with a metric to look at and another to plot it across.
class View {
  /**
   * @param {Board} board
   * @param {State} state
   */
  constructor(board, state) {
    this.board = board;
    this.settings = settingsAt(board.Settings);
    this.picks = settingsAt(board.Picks);
    /** The settings that qualify, best first. */
    this.ranked = settingsAt(board.Ranked);
    this.missed = new Map(board.Settings.map((n) => [data.Settings[n], board.Missed[n] ?? []]));

    this.splits = [...new Set([board.PickedOn.Split, board.Shown.Split])];
    this.split = firstAmong(this.splits, state.split);
    this.k = firstAmong(data.Cutoffs.map(String), state.k, String(data.Select.k));
    this.metrics = metricNames.filter((name) => this.settings.some((setting) => this.mean(setting, name) !== undefined));
    this.metric = firstAmong(this.metrics, state.metric, data.Select.metric, "ndcg", "surprisal");
    const diversified = this.settings.some((setting) => setting.Params.diversify_method !== "none");
    const usual = [...Object.keys(data.Bounds), diversified ? "ild" : "", "gini", "ndcg", "surprisal"];
    this.across = firstAmong(this.metrics, state.across, ...usual.filter((name) => name !== this.metric));

    this.splitAndK = `${this.split === "none" ? "nothing held out" : `${this.split} set`}, k = ${this.k}`;
    /** Names the data set, split and k of every figure in the view. */
    this.scope = `${board.Name}, ${this.splitAndK}`;
  }

  /** @param {Setting} setting */
  figures(setting, group = this.board.Shown.Group) {
    return setting.Figures[`${this.split} ${group} ${this.k}`];
  }

  /** @type {(setting: Setting, metric: string, group?: string) => number | undefined} */
  mean(setting, metric, group) {
    return this.figures(setting, group)?.Means[metricNames.indexOf(metric)] ?? undefined;
  }

  /** @type {(setting: Setting, metric: string, part: "Texts" | "Margins" | "Spreads", group?: string) => string} */
  text(setting, metric, part, group) {
    return this.figures(setting, group)?.[part]?.[metricNames.indexOf(metric)] ?? "";
  }

  /** @type {(setting: Setting, metric: string, group?: string) => string} */
  aside(setting, metric, group) {
    const margin = this.text(setting, metric, "Margins", group);
    return margin && ` ±${margin}`;
  }

  /** @param {string} metric */
  title(metric) {
    return `${this.split === "none" ? "" : this.split} ${metric}@${this.k}`.trim();
  }

  /** @param {string} metric */
  axis(metric) {
    return `${this.title(metric)} (${signOf(metric) > 0 ? "higher" : "lower"} is better)`;
  }

  /**
   * Says which bounds a setting missed where the choice was made, if any.
   * @param {Setting} setting
   */
  misses(setting) {
    const bounds = (this.missed.get(setting) ?? []).map((name) => data.Bounds[name]);
    return bounds.length ? `misses the bound: ${bounds.join(", ")}` : "";
  }

  /** @type {(setting: Setting, metrics: string[], group?: string) => string} */
  describe(setting, metrics, group) {
    return [
      nameOf(setting),
      ...metrics.map((metric) => `${metric} ${this.text(setting, metric, "Texts", group)}${this.aside(setting, metric, group)}`),
      group ? `${this.board.Dataset} (${group}), ${this.splitAndK}` : this.scope,
      this.misses(setting),
      `cell ${setting.Cells[0]}`,
    ].filter(Boolean).join("\n");
  }
}
