// The plot of every setting on two metrics.

/**
 * Returns the points that no other beats on both axes, from the best x on.
 * @type {(points: Point[], xSign: number, ySign: number) => Point[]}
 */
function paretoFront(points, xSign, ySign) {
  /** @type {Point[]} */
  const front = [];
  for (const point of [...points].sort((a, b) => xSign * (b.x - a.x) || ySign * (b.y - a.y))) {
    if (!front.length || ySign * (point.y - front[front.length - 1].y) > 0) front.push(point);
  }
  return front;
}

/** @type {(view: View, width: number) => Element[]} */
function paretoPlot(view, width) {
  const { across, metric } = view;
  const points = view.settings.flatMap((setting) => {
    const [x, y] = [view.mean(setting, across), view.mean(setting, metric)];
    return x === undefined || y === undefined ? [] : [{ setting, x, y }];
  });
  if (!points.length) return [note(`No setting has both ${metric} and ${across}.`)];
  const plot = new Plot(view, [metric, across], {
    width, height: Math.min(420, 0.9 * width), xTitle: view.axis(across), yTitle: view.axis(metric),
    x: linearScale(points.map((p) => p.x), width / 90), y: linearScale(points.map((p) => p.y), 6, 0.1),
  });
  const bounds = shadeBounds(plot, view);
  const front = paretoFront(points, signOf(across), signOf(metric));
  plot.line(front.map((p) => [p.x, p.y]), { class: "front", "data-points": front.length });
  const crowded = points.length > 300;
  const byModel = groupBy(points, (p) => p.setting.Model);
  for (const [model, own] of byModel) plot.dots(own, colourOf(model), crowded ? 2 : 3.5, points.length > 30 ? 0.4 : 0.8);
  for (const [model, own] of groupBy(front, (p) => p.setting.Model)) plot.dots(own, colourOf(model), crowded ? 3 : 4);
  markPicks(plot, view, points);
  return [
    plot.svg,
    legend([...byModel.keys()].map((model) => [model, colourOf(model)])),
    note(`${view.scope}.`, "The line joins the settings that no other beats on both axes.",
      view.picks.length > 0 && "Rings mark each model's best setting.", bounds, cautions(metric, across)),
  ];
}

/**
 * Shades the part of the plot that evaluate.select rules out, and says what it did.
 * @type {(plot: Plot, view: View) => string}
 */
function shadeBounds(plot, view) {
  const { at_least: least = {}, at_most: most = {}, k } = data.Select;
  const bounds = [...new Set([view.across, view.metric])].map((name) => data.Bounds[name]).filter(Boolean).join(", ");
  if (!bounds) return "";
  if (view.k !== String(k)) return `The bound (${bounds}) applies at k = ${k}, so it is not drawn.`;
  const { left, right, top, bottom } = plot;
  /** @type {(bound: number | undefined, otherwise: number) => number} */
  const x = (bound, otherwise) => (bound === undefined ? otherwise : Math.max(left, Math.min(plot.x(bound), right)));
  /** @type {typeof x} */
  const y = (bound, otherwise) => (bound === undefined ? otherwise : Math.max(top, Math.min(plot.y(bound), bottom)));
  const allowed = `M${x(least[view.across], left)} ${y(most[view.metric], top)}H${x(most[view.across], right)}` +
    `V${y(least[view.metric], bottom)}H${x(least[view.across], left)}Z`;
  const whole = `M${left} ${top}H${right}V${bottom}H${left}Z`;
  if (allowed === whole) return `Every setting here meets the bound (${bounds}).`;
  plot.add("path", { class: "barred", d: whole + allowed, "fill-rule": "evenodd" });
  const elsewhere = view.split === view.board.PickedOn.Split ? "" : `, which was checked on the ${view.board.PickedOn.Split} set`;
  return `The shaded part misses the bound (${bounds})${elsewhere}.`;
}

/**
 * Rings the picks, and names those that have room, the best first.
 * @type {(plot: Plot, view: View, points: Point[]) => void}
 */
function markPicks(plot, view, points) {
  const picks = view.picks.flatMap((setting) => points.find((p) => p.setting === setting) ?? []);
  for (const point of [...picks].reverse()) {
    plot.dots([point], colourOf(point.setting.Model), 4.5);
    plot.add("circle", { class: "ring", cx: plot.x(point.x), cy: plot.y(point.y), r: 7 });
  }
  const taken = picks.map((p) => ({ x: plot.x(p.x) - 7, y: plot.y(p.y), width: 14 }));
  for (const point of picks) {
    const best = point.setting === view.picks[0] && view.settings.length > 1;
    const text = point.setting.Model + (best ? " (best)" : "");
    const [x, y, width] = [plot.x(point.x), plot.y(point.y), 7 * text.length];
    const left = (dy = 0) => ({ x: x - 12 - width, y: y + dy, width, end: true });
    const right = (dy = 0) => ({ x: x + 12, y: y + dy, width, end: false });
    const places = [...(best ? [right(-10)] : []), left(), right(), right(12), left(12), right(-12), left(-12)];
    const place = places.find((a) => a.x > plot.left && a.x + width < plot.right &&
      taken.every((b) => Math.abs(a.y - b.y) > 11 || a.x > b.x + b.width || b.x > a.x + width));
    if (!place) continue;
    taken.push(place);
    plot.add("text", {
      class: "name", style: `fill:${colourOf(point.setting.Model)}`,
      x: place.x + (place.end ? width : 0), y: place.y + 4, "text-anchor": place.end ? "end" : "start",
    }, text);
  }
}
