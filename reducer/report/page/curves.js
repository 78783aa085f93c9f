// The plots of a metric along one parameter.

/**
 * A curve varies one parameter of its anchor. A level is a setting to draw as a dashed line.
 * @typedef {{anchor: Setting, qualifies: boolean, settings: Setting[], level?: Setting}} Curve
 */

/**
 * Returns a curve for each model that has a parameter. Its anchor is the model's
 * best qualifying setting or, where none qualifies, its best on the metric shown.
 * @type {(view: View, parameter: string) => Curve[]}
 */
function curvesAlong(view, parameter) {
  /** @param {Setting} setting */
  const merit = (setting) => signOf(view.metric) * (view.mean(setting, view.metric) ?? 0);
  /** @param {Setting} setting */
  const fits = (setting) => parameter in setting.Params && view.mean(setting, view.metric) !== undefined;
  const qualifying = new Set(view.ranked.filter(fits));
  const others = view.settings.filter((setting) => fits(setting) && !qualifying.has(setting)).sort((a, b) => merit(b) - merit(a));
  return [...groupBy([...qualifying, ...others], (s) => s.Model).values()].map((own) => {
    // A parameter that one of two settings lacks is no disagreement between them.
    const held = Object.entries(own[0].Params).filter(([name]) => name !== parameter);
    const agreeing = own.filter((s) => held.every(([name, value]) => (s.Params[name] ?? value) === value));
    const settings = [...groupBy(agreeing, (s) => s.Params[parameter]).values()].map(([best]) => best);
    return { anchor: own[0], qualifies: qualifying.has(own[0]), settings };
  });
}

/** @type {(view: View, parameter: string, curves: Curve[], title: string) => Element} */
function curveCard(view, parameter, curves, title) {
  const { metric } = view;
  const { scale, place } = parameterAxis(curves.flatMap((curve) => curve.settings.map((s) => s.Params[parameter])));
  const lines = curves.map((curve) => curve.settings.map((setting) => ({
    setting, x: place(setting.Params[parameter]),
    y: view.mean(setting, metric) ?? 0, margin: Number(view.text(setting, metric, "Margins")),
  })).sort((a, b) => a.x - b.x));
  const levels = curves.map((curve) => curve.level && view.mean(curve.level, metric));
  const heights = [...lines.flat().flatMap((p) => [p.y - p.margin, p.y + p.margin]), ...levels.flatMap((y) => y ?? [])];
  const plot = new Plot(view, [metric], {
    width: 380, height: 230, xTitle: parameter, yTitle: view.title(metric),
    x: scale, y: linearScale(heights, 4),
  });
  lines.forEach((points, n) => {
    const [colour, level] = [colourOf(curves[n].anchor.Model), levels[n]];
    if (!scale.named && points.length > 1) {
      const outline = [...points.map((p) => [p.x, p.y + p.margin]), ...points.map((p) => [p.x, p.y - p.margin]).reverse()];
      plot.line(outline, { fill: colour, opacity: 0.12 });
      plot.line(points.map((p) => [p.x, p.y]), { stroke: colour, "stroke-width": 1.75 });
    } else {
      for (const p of points) plot.line([[p.x, p.y - p.margin], [p.x, p.y + p.margin]], { stroke: colour, "stroke-width": 1.5 });
    }
    if (level !== undefined) {
      plot.add("line", { class: "level", x1: plot.left, x2: plot.right, y1: plot.y(level), y2: plot.y(level), stroke: colour, "stroke-dasharray": "5 4" });
    }
    const radius = points.length > 25 ? 1.5 : 3;
    const missing = points.filter((p) => view.misses(p.setting));
    plot.dots(points, colour, radius);
    if (missing.length) plot.dots(missing, "var(--card)", radius * 0.6);
  });
  const hollow = lines.flat().some((p) => view.misses(p.setting));
  return make("figure", { class: "card", "data-parameter": parameter },
    make("h3", {}, title), plot.svg,
    legend(curves.map(({ anchor }) => [nameOf(anchor) + (view.misses(anchor) && " (misses the bound)"), colourOf(anchor.Model)])),
    note(`${view.scope}.`, hollow && "A hollow dot misses the bound.", cautions(metric)));
}

/** @param {View} view */
function parameterCards(view) {
  const parameters = new Set(view.settings.flatMap((setting) => Object.keys(setting.Params)));
  return [...parameters].flatMap((parameter) => {
    const curves = curvesAlong(view, parameter).filter((curve) => curve.settings.length > 1);
    return curves.length ? [curveCard(view, parameter, curves, parameter)] : [];
  });
}

/**
 * Returns the setting that computes exactly what another estimates by walks.
 * @type {(view: View, walked: Setting) => Setting | undefined}
 */
function exactTwin(view, walked) {
  /** @param {Setting} setting */
  const family = (setting) => (["p3", "anp3"].includes(setting.Model) ? "trw" : setting.Model);
  const held = Object.entries(walked.Params).filter(([name]) => name !== "engine" && name !== "walks");
  return view.settings.find((s) => s.Params.engine === "exact" && family(s) === family(walked) &&
    held.every(([name, value]) => s.Params[name] === value));
}

/** @param {View} view */
function walkCards(view) {
  return curvesAlong(view, "walks").flatMap((curve) => {
    const level = exactTwin(view, curve.anchor);
    if (!level) return [];
    if (!curve.qualifies) return [note(`${curve.anchor.Model} is not drawn: evaluate.select picks none of its settings with engine: walk.`)];
    return [curveCard(view, "walks", [{ ...curve, level }], curve.anchor.Model)];
  });
}
