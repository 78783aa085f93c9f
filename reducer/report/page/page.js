// The page's state, and what redraws when it changes. The JSON is pageData (pagedata.go).

const data = JSON.parse(document.getElementById('figures').textContent);
const metricPlaces = new Map((data.Metrics ?? []).map((metric, n) => [metric.Name, n]));
const allModels = [...new Set(data.Settings.map(setting => setting.Model))];
const palette = ['#2a78c2', '#e07b1a', '#22996b', '#cf4a6b', '#8a63d2', '#a8831a', '#17a2b8', '#7b8794', '#b5542c', '#6aa121', '#d36bc0', '#4a5bd0'];

const decimals = (x, like = x) => x == null ? '' : x.toFixed(Math.abs(like) > 1 ? 3 : 4);

// View is one contest, seen at one split and k, with a metric to look at and another to plot it across.
class View {
  constructor(state) {
    const contest = data.Contests[state.contest];
    Object.assign(this, state, {
      group: contest.Shown.Group, select: data.Select, metrics: [...metricPlaces.keys()],
      settings: contest.Settings.map(n => data.Settings[n]), picks: contest.Picks.map(n => data.Settings[n]),
      ofDataset: data.Settings.filter(setting => setting.Dataset === contest.Dataset),
      splitName: `${state.split === 'none' ? 'whole data' : state.split} set, at k = ${state.k}`,
      deciding: [contest.PickedOn.Split, contest.PickedOn.Group, contest.PickedOn.K].join(' '),
    });
    this.models = [...new Set(this.settings.map(setting => setting.Model))];
    this.ranked = this.rank(this.settings);
  }

  figures(setting, group = this.group) { return setting.Figures[`${this.split} ${group} ${this.k}`]; }
  mean(setting, metric, group) { return this.figures(setting, group)?.Means[metricPlaces.get(metric)]; }
  margin(setting, metric, group) { return this.figures(setting, group)?.Margins[metricPlaces.get(metric)]; }
  spread(setting, metric) { return this.figures(setting)?.Spreads?.[metricPlaces.get(metric)]; }

  sign(metric) { return data.Metrics[metricPlaces.get(metric)]?.LowerIsBetter ? -1 : 1; }
  doc(metric) { return `${data.Metrics[metricPlaces.get(metric)].Doc} ${this.sign(metric) > 0 ? 'Higher' : 'Lower'} is better.`; }
  title(metric) { return this.split === 'none' ? metric : `${this.split} ${metric}`; }
  axis(metric) { return `${this.title(metric)} (${this.sign(metric) > 0 ? 'higher' : 'lower'} is better)`; }
  name(setting) { return `${setting.Model} ${setting.Label}`.trim(); }
  colour(model) { return palette[allModels.indexOf(model) % palette.length]; }

  aside(setting, metric, group) {
    const margin = this.margin(setting, metric, group);
    return margin == null ? '' : ' ±' + decimals(margin, this.mean(setting, metric, group));
  }
  text(setting, metric, group) { return decimals(this.mean(setting, metric, group)) + this.aside(setting, metric, group); }
  figure(setting, metric, withMargin) {
    return [decimals(this.mean(setting, metric)), withMargin ? make('small', {}, this.aside(setting, metric)) : null];
  }

  // rank puts the picks first, then the others by the figures that decided the contest.
  rank(settings) {
    const {metric} = this.select;
    const merit = setting => this.sign(metric) * (setting.Figures[this.deciding]?.Means[metricPlaces.get(metric)] ?? NaN) || -Number.MAX_VALUE;
    return settings.map(setting => [this.picks.includes(setting), merit(setting), setting])
      .sort((a, b) => b[0] - a[0] || b[1] - a[1]).map(entry => entry[2]);
  }
}

const measured = (...names) => names.find(name => metricPlaces.has(name));
const state = {contest: 0, k: data.Select.k, metric: measured(data.Select.metric, ...metricPlaces.keys())};
state.across = measured(...[
  ...Object.keys({...data.Select.at_least, ...data.Select.at_most}),
  ...data.Settings.some(setting => setting.Params.diversify_method !== 'none') ? ['ild'] : [],
  'gini', 'ndcg', ...metricPlaces.keys(),
].filter(name => name !== state.metric));

const byId = id => document.getElementById(id);
const table = new SettingsTable(document.querySelector('#settings .card'));

// fill shows a section, and its link, only if draw gives it something.
function fill(id, draw) {
  const section = byId(id), holder = section.lastElementChild;
  section.hidden = false;
  const children = draw(holder);
  holder.replaceChildren(...children);
  section.hidden = document.querySelector(`nav [href="#${id}"]`).hidden = !children.length;
}

// control is a chooser for one key of the state. It keeps the focus when it is drawn again.
function control(label, key, options) {
  if (options.length < 2) return [];
  return chooser(label, options, state[key], value => {
    state[key] = value;
    draw();
    document.querySelector(`select[name="${label}"]`).focus({preventScroll: true});
  });
}

function draw() {
  const view = new View(state), contest = data.Contests[state.contest];
  const splits = [...new Set([contest.PickedOn.Split, contest.Shown.Split])];
  byId('pareto').replaceChildren(
    make('div', {class: 'bar'}, make('h3', {}, 'Accuracy against diversity'),
      control('y', 'metric', view.metrics), control('x', 'across', view.metrics), control('on', 'split', splits)),
    ...paretoPlot(view, widthOf(byId('pareto')), setting => table.find(setting)));
  byId('controls').replaceChildren(
    ...[control('Metric', 'metric', view.metrics), control('Split', 'split', splits), control('k', 'k', data.Cutoffs)].flat());
  fill('curves', () => parameterCards(view));
  fill('convergence', () => convergenceCards(view));
  fill('groups', card => groupsPlot(view, widthOf(card)));
  byId('settings').hidden = false;
  table.show(view);
}

function showContest(chosen) {
  const contest = data.Contests[chosen];
  Object.assign(state, {contest: chosen, split: contest.PickedOn.Split});
  for (const selector of ['.verdict', '.picks']) {
    document.querySelectorAll(selector).forEach((card, n) => { card.hidden = n !== chosen || !card.childElementCount; });
  }
  document.querySelectorAll('.dataset').forEach(facts => { facts.hidden = facts.dataset.name !== contest.Dataset; });
  document.querySelectorAll('#contests button').forEach((button, n) => button.setAttribute('aria-pressed', n === chosen));
  if (state.metric) draw();
}

const mostButtons = 5;
const contestNames = [...document.querySelectorAll('.verdict')].map(card => card.dataset.name);
byId('contests').hidden = contestNames.length < 2;
byId('contests').append(...contestNames.length > mostButtons
  ? [chooser('Users', contestNames, contestNames[0], name => showContest(contestNames.indexOf(name)))]
  : contestNames.map((name, n) => make('button', {click: () => showContest(n)}, name)));
showContest(0);
