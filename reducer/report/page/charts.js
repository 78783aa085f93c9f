// The plots. Each takes a View (page.js), and returns its elements.

// widthOf returns the pixels that a plot has inside a card, so that its text keeps its size.
function widthOf(card) {
  const style = getComputedStyle(card);
  return Math.max(260, card.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight));
}

function newPlot(view, metrics, options) {
  const plot = new Plot(options);
  plot.describe = ({setting, group}) => [
    view.name(setting) + (group ? ` (${group})` : ''),
    ...metrics.map(metric => `${metric} ${view.text(setting, metric, group)}`), `cell ${setting.Cells[0]}`,
  ].join('\n');
  return plot;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// paretoFront returns the points that no other beats on both axes, from the best x on.
function paretoFront(points, xSign, ySign) {
  const front = [];
  for (const point of [...points].sort((a, b) => xSign * (b.x - a.x) || ySign * (b.y - a.y))) {
    if (!front.length || ySign * (point.y - front.at(-1).y) > 0) front.push(point);
  }
  return front;
}

function paretoPlot(view, width, show) {
  const {across, metric} = view;
  const points = view.settings.map(setting => ({setting, x: view.mean(setting, across), y: view.mean(setting, metric)}))
    .filter(point => point.x != null && point.y != null);
  if (!points.length) return [make('p', {class: 'key'}, `No setting has both ${metric} and ${across}.`)];
  const plot = newPlot(view, [metric, across], {
    width, height: Math.min(360, 0.9 * width), x: linearScale(points.map(p => p.x), width / 90), y: linearScale(points.map(p => p.y), 6, 0.1),
    xTitle: view.axis(across), yTitle: view.axis(metric),
  });
  const shaded = shadeBounds(plot, view);
  const front = paretoFront(points, view.sign(across), view.sign(metric));
  plot.line(front.map(p => [p.x, p.y]), {class: 'front', 'data-points': front.length});
  const crowded = points.length > 300;
  for (const [model, own] of groupBy(points, p => p.setting.Model)) {
    plot.dots(own, view.colour(model), crowded ? 2 : 3.5, points.length > 30 ? 0.4 : 0.8);
  }
  for (const [model, own] of groupBy(front, p => p.setting.Model)) plot.dots(own, view.colour(model), crowded ? 3 : 4);
  markPicks(plot, view, points);
  plot.svg.addEventListener('click', () => plot.near && show(plot.near.setting));
  const key = `On the ${view.splitName}. The line is the Pareto front, and rings mark each model's pick.` +
    (shaded ? ' Shaded: outside the bounds.' : '');
  return [plot.svg, legend(view.models, view.colour), make('p', {class: 'key'}, key)];
}

// shadeBounds covers the part of the plot that evaluate.select rules out, and reports whether there is any.
function shadeBounds(plot, view) {
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  const edge = (axis, bounds, metric, otherwise) => bounds?.[metric] == null ? otherwise : axis(bounds[metric]);
  const {at_least: least, at_most: most} = view.select, {left, right, top, bottom} = plot;
  const x1 = clamp(edge(plot.x, least, view.across, left), left, right), x2 = clamp(edge(plot.x, most, view.across, right), left, right);
  const y1 = clamp(edge(plot.y, most, view.metric, top), top, bottom), y2 = clamp(edge(plot.y, least, view.metric, bottom), top, bottom);
  if (x1 === left && x2 === right && y1 === top && y2 === bottom) return false;
  const d = `M${left} ${top}H${right}V${bottom}H${left}ZM${x1} ${y1}H${x2}V${y2}H${x1}Z`;
  plot.add('path', {class: 'barred', d, 'fill-rule': 'evenodd'});
  return true;
}

// markPicks rings the picks, and names those that have room, the best first.
function markPicks(plot, view, points) {
  const picks = view.picks.map(setting => points.find(p => p.setting === setting)).filter(Boolean);
  for (const point of [...picks].reverse()) {
    plot.dots([point], view.colour(point.setting.Model), 4.5);
    plot.add('circle', {class: 'ring', cx: plot.x(point.x), cy: plot.y(point.y), r: 7});
  }
  const taken = picks.map(p => ({x: plot.x(p.x) - 7, y: plot.y(p.y), width: 14}));
  for (const point of picks) {
    const best = point.setting === view.picks[0] && view.settings.length > 1;
    const text = point.setting.Model + (best ? ' (best)' : ''), width = 7 * text.length;
    const x = plot.x(point.x), y = plot.y(point.y);
    const left = dy => ({x: x - 12 - width, y: y + dy, width, end: true}), right = dy => ({x: x + 12, y: y + dy, width});
    const places = [...best ? [right(-10)] : [], left(0), right(0), right(12), left(12), right(-12), left(-12)];
    const place = places.find(a => a.x > plot.left && a.x + width < plot.right &&
      taken.every(b => Math.abs(a.y - b.y) > 11 || a.x > b.x + b.width || b.x > a.x + width));
    if (!place) continue;
    taken.push(place);
    plot.add('text', {
      class: 'name', style: `fill:${view.colour(point.setting.Model)}`,
      x: place.x + (place.end ? width : 0), y: place.y + 4, 'text-anchor': place.end ? 'end' : 'start',
    }, text);
  }
}

// sliceThrough returns, for each value of one parameter, the best setting that agrees with anchor on the rest.
// A parameter that one of the two lacks is no disagreement. ranked is best first.
function sliceThrough(anchor, parameter, ranked) {
  const held = Object.entries(anchor.Params).filter(([name]) => name !== parameter);
  const agreeing = ranked.filter(s => held.every(([name, value]) => (s.Params[name] ?? value) === value));
  return [...groupBy(agreeing, s => s.Params[parameter]).values()].map(([best]) => best);
}

// curvesAlong returns a curve for each model that has the parameter: its best setting that does, and a slice through it.
function curvesAlong(view, parameter) {
  const ranked = view.ranked.filter(s => parameter in s.Params && view.mean(s, view.metric) != null);
  return [...groupBy(ranked, s => s.Model)].map(([model, own]) => ({model, anchor: own[0], settings: sliceThrough(own[0], parameter, own)}));
}

// curveCard plots curves. One with a level also gets a dashed line at that setting's figure.
function curveCard(view, parameter, curves, title = parameter) {
  const texts = [...new Set(curves.flatMap(curve => curve.settings.map(s => s.Params[parameter])))];
  const numeric = texts.every(text => Number.isFinite(Number(text)));
  const values = numeric ? texts.map(Number).sort((a, b) => a - b) : texts.sort();
  const lines = curves.map(curve => curve.settings.map(setting => ({
    setting, x: numeric ? Number(setting.Params[parameter]) : setting.Params[parameter],
    y: view.mean(setting, view.metric), margin: view.margin(setting, view.metric) ?? 0,
  })).sort((a, b) => numeric ? a.x - b.x : 0));
  const levels = curves.map(curve => curve.level ? view.mean(curve.level, view.metric) : null);
  const heights = [...lines.flat().flatMap(p => [p.y - p.margin, p.y + p.margin]), ...levels.filter(y => y != null)];
  const plot = newPlot(view, [view.metric], {
    width: 380, height: 230, x: sweptScale(values), y: linearScale(heights, 4), xTitle: parameter, yTitle: view.title(view.metric),
  });
  lines.forEach((points, n) => {
    const colour = view.colour(curves[n].model);
    if (numeric && points.length > 1) {
      const outline = [...points.map(p => [p.x, p.y + p.margin]), ...points.map(p => [p.x, p.y - p.margin]).reverse()];
      plot.line(outline, {fill: colour, opacity: 0.12});
      plot.line(points.map(p => [p.x, p.y]), {stroke: colour, 'stroke-width': 1.75});
    } else {
      for (const p of points) plot.line([[p.x, p.y - p.margin], [p.x, p.y + p.margin]], {stroke: colour, 'stroke-width': 1.5});
    }
    if (levels[n] != null) {
      const y = plot.y(levels[n]);
      plot.add('line', {class: 'level', x1: plot.left, x2: plot.right, y1: y, y2: y, stroke: colour, 'stroke-dasharray': '5 4'});
    }
    plot.dots(points, colour, points.length > 25 ? 1.5 : 3);
  });
  return make('figure', {class: 'card', 'data-parameter': parameter},
    make('h3', {}, title), plot.svg, legend(curves.map(curve => curve.model), view.colour));
}

function parameterCards(view) {
  const parameters = new Set(view.settings.flatMap(setting => Object.keys(setting.Params)));
  return [...parameters].flatMap(parameter => {
    const curves = curvesAlong(view, parameter).filter(curve => curve.settings.length > 1);
    return curves.length ? [curveCard(view, parameter, curves)] : [];
  });
}

// exactTwin returns the setting that gives the expectation of a simulated one. p3 is trw's.
function exactTwin(view, walked) {
  const family = setting => setting.Model === 'p3' ? 'trw' : setting.Model;
  const held = Object.entries(walked.Params).filter(([name]) => name !== 'engine' && name !== 'walks');
  return view.settings.find(s => s.Params.engine === 'exact' && family(s) === family(walked) &&
    held.every(([name, value]) => s.Params[name] === value));
}

function convergenceCards(view) {
  return curvesAlong(view, 'walks').map(curve => ({...curve, level: exactTwin(view, curve.anchor)}))
    .filter(curve => curve.level).map(curve => curveCard(view, 'walks', [curve], curve.model));
}

const groupColours = new Map([['seeking', '#d9730d'], ['others', '#3b7bbf']]);
const mostGroupRows = 40;

function groupsPlot(view, width) {
  const groups = [...groupColours.keys()], {metric} = view;
  const divided = view.rank(view.ofDataset.filter(s => groups.some(group => view.mean(s, metric, group) != null)));
  const kind = s => JSON.stringify([s.Model, Object.entries(s.Params).filter(([name]) => name.startsWith('segment_'))]);
  const rows = [...groupBy(divided, kind).values()].map(([best]) => best).slice(0, mostGroupRows);
  if (!rows.length) return [];
  const points = rows.flatMap((setting, y) => groups.map(group => ({
    setting, group, y, x: view.mean(setting, metric, group), margin: view.margin(setting, metric, group) ?? 0,
  }))).filter(point => point.x != null);
  const left = Math.min(width * 0.5, 16 + 7 * Math.max(...rows.map(s => view.name(s).length))), letters = Math.floor((left - 10) / 7);
  const label = y => view.name(rows[y]).length > letters ? view.name(rows[y]).slice(0, letters - 1) + '…' : view.name(rows[y]);
  const plot = newPlot(view, [metric], {
    width, height: 50 + 26 * rows.length, left, xTitle: view.axis(metric), yTitle: '',
    x: linearScale(points.flatMap(p => [p.x - p.margin, p.x + p.margin]), (width - left) / 100),
    y: {ticks: [...rows.keys()], text: label, at: y => 1 - (y + 0.5) / rows.length},
  });
  for (const [group, own] of groupBy(points, point => point.group)) {
    const colour = groupColours.get(group);
    for (const p of own) plot.line([[p.x - p.margin, p.y], [p.x + p.margin, p.y]], {stroke: colour, 'stroke-width': 4, opacity: 0.35});
    plot.dots(own, colour, 4.5);
  }
  return [plot.svg, legend(groups, group => groupColours.get(group))];
}
