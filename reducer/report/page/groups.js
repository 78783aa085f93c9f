// The plot of the users who seek diversity beside the others.

/** @type {[group: string, colour: string][]} */
const groupColours = [["seeking", "#d9730d"], ["others", "#3b7bbf"]];
const mostGroupRows = 40;

/** @param {Setting} setting */
const kindOf = (setting) => `${setting.Model} by ${setting.Segmentation}`;

/**
 * Returns, for each model and segmentation, each group's best qualifying setting.
 * The groups share it, except under scope: group, where each has its own leaderboard.
 * @param {View} view
 */
function bestByGroup(view) {
  const boards = data.Boards.filter((board) => board.Dataset === view.board.Dataset);
  const entries = groupColours.flatMap(([group]) => {
    const ranked = boards.filter((board) => [group, "all"].includes(board.Shown.Group)).flatMap((board) => settingsAt(board.Ranked));
    return [...groupBy(ranked.filter((s) => s.Segmentation), kindOf).values()].map(([setting]) => ({ setting, group }));
  });
  return groupBy(entries, ({ setting }) => kindOf(setting));
}

/** @type {(text: string, letters: number) => string[]} */
const wrapped = (text, letters) => text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, "g")) ?? [];

/** @type {(view: View, width: number) => Element[]} */
function groupsPlot(view, width) {
  const { metric } = view;
  const kinds = new Set(data.Settings.filter((s) => s.Dataset === view.board.Dataset && s.Segmentation).map(kindOf));
  const best = bestByGroup(view);
  const unpicked = [...kinds].filter((kind) => !best.has(kind));
  const leftOut = [
    unpicked.length > 0 && `Left out, because evaluate.select picks none of their settings: ${unpicked.join("; ")}.`,
    best.size > mostGroupRows && `Only the first ${mostGroupRows} of ${best.size} are drawn.`,
  ];

  /** @type {{text: string, y: number}[]} */
  const labels = [];
  let depth = 0; // in pixels below the plot's top
  const points = [...best.values()].slice(0, mostGroupRows).flatMap((row) => {
    const shared = row.length > 1 && row[0].setting === row[1].setting;
    const names = shared ? [nameOf(row[0].setting)] : row.map(({ setting, group }) => `${group}: ${nameOf(setting)}`);
    for (const text of names.flatMap((name) => wrapped(name, Math.floor(width / 7)))) labels.push({ text, y: (depth += 14) });
    const y = (depth += 30) - 18;
    return row.flatMap(({ setting, group }) => {
      const x = view.mean(setting, metric, group);
      return x === undefined ? [] : [{ setting, group, x, y, margin: Number(view.text(setting, metric, "Margins", group)) }];
    });
  });
  if (!points.length) return unpicked.length ? [note(...leftOut)] : [];

  const plot = new Plot(view, [metric], {
    width, height: depth + 48, xTitle: view.axis(metric), yTitle: "",
    x: linearScale(points.flatMap((p) => [p.x - p.margin, p.x + p.margin]), width / 100),
    y: { ticks: [...new Set(points.map((p) => p.y))], text: () => "", at: (y) => 1 - y / depth },
  });
  for (const { text, y } of labels) plot.add("text", { class: "row", x: plot.left, y: plot.y(y) }, text);
  for (const [group, colour] of groupColours) {
    const own = points.filter((p) => p.group === group);
    for (const p of own) plot.line([[p.x - p.margin, p.y], [p.x + p.margin, p.y]], { stroke: colour, "stroke-width": 4, opacity: 0.35 });
    plot.dots(own, colour, 4.5);
  }
  return [plot.svg, legend(groupColours), note(`${view.board.Dataset}, ${view.splitAndK}.`, ...leftOut, cautions(metric))];
}
