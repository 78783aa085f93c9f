// The table of all settings. It sorts and filters every row, and draws a page of them.

const pageRows = 15;
const comparisons = new Map([
  ['<', (a, b) => a < b], ['<=', (a, b) => a <= b], ['>', (a, b) => a > b], ['>=', (a, b) => a >= b], ['=', (a, b) => a === b],
]);

// matcher turns one word of the filter into a test of a setting: a comparison of a metric or a parameter, or else text to find.
function matcher(view, word) {
  const [, name, sign, text] = word.match(/^([\w.]+)(<=|>=|<|>|=)(.+)$/) ?? [];
  const holds = comparisons.get(sign), isMetric = view.metrics.includes(name);
  if (holds && (isMetric || view.settings.some(setting => Object.hasOwn(setting.Params, name)))) {
    return setting => {
      const own = isMetric ? view.mean(setting, name) : setting.Params[name];
      return own != null && (sign === '=' && own === text || holds(Number(own), Number(text)));
    };
  }
  const wanted = word.toLowerCase();
  return setting => (setting.text ??= [view.name(setting), ...setting.Cells].join(' ').toLowerCase()).includes(wanted);
}

class SettingsTable {
  constructor(card) {
    this.filter = make('input', {
      type: 'search', 'aria-label': 'Filter', placeholder: 'Filter, as in: nrrw beta=0.4 gini>0.2', input: () => this.draw(pageRows),
    });
    this.count = make('span', {class: 'key', role: 'status'});
    this.table = make('table');
    this.more = make('button', {class: 'more', click: () => this.draw(this.shown * 4)}, 'Show more');
    card.append(make('div', {class: 'bar'}, this.filter, this.count), make('div', {class: 'scroll'}, this.table), this.more);
  }

  // show draws another view, best first.
  show(view) {
    this.view = view;
    this.sort = {name: view.metric, sign: -view.sign(view.metric)};
    this.draw(pageRows);
  }

  find(setting) {
    this.filter.value = setting.Cells[0];
    this.draw(pageRows);
    this.filter.scrollIntoView({behavior: 'smooth', block: 'center'});
  }

  columns() {
    const {view} = this, {metric} = view;
    const text = (name, key, draw = key) => ({name, key, draw, first: 1});
    const number = (name, key, draw, doc, first = -1) => ({name, key, draw, doc, first, number: true});
    const ofMetric = name => number(name, s => view.mean(s, name), s => view.figure(s, name, name === metric), view.doc(name), -view.sign(name));
    const spread = number('spread', s => view.spread(s, metric), s => decimals(view.spread(s, metric)),
      `The standard deviation of ${metric} between folds and seeds`, 1);
    const others = [...new Set([view.across, ...view.metrics])].filter(name => name && name !== metric);
    return [
      text('model', s => s.Model, s => [swatch(view.colour(s.Model)), s.Model]), text('setting', s => s.Label),
      text('cell', s => s.Cells[0]), ofMetric(metric), spread, ...others.map(ofMetric),
      number('users', s => view.figures(s)?.Users, s => view.figures(s)?.Users.toLocaleString('en')),
    ].filter(column => view.settings.some(setting => (column.key(setting) ?? '') !== ''));
  }

  rows(columns) {
    const words = this.filter.value.replace(/\s*(<=|>=|<|>|=)\s*/g, '$1').split(/\s+/).filter(Boolean);
    const tests = words.map(word => matcher(this.view, word));
    const by = columns.find(column => column.name === this.sort.name) ?? columns[0];
    const order = by.number ? (a, b) => a - b : new Intl.Collator('en', {numeric: true}).compare;
    return this.view.settings.filter(setting => tests.every(test => test(setting)))
      .map(setting => [by.key(setting), setting])
      .sort(([a], [b]) => (a == null) - (b == null) || this.sort.sign * order(a, b)).map(([, setting]) => setting);
  }

  heading(column) {
    const sorted = column.name === this.sort.name;
    const click = () => {
      this.sort = {name: column.name, sign: sorted ? -this.sort.sign : column.first};
      this.draw(this.shown);
      this.table.querySelector('[aria-sort] button').focus();
    };
    return make('th', {
      scope: 'col', class: column.number ? 'number' : undefined, title: column.doc, 'data-column': column.name,
      'aria-sort': sorted ? (this.sort.sign > 0 ? 'ascending' : 'descending') : undefined,
    }, make('button', {click}, column.name));
  }

  draw(shown) {
    const columns = this.columns(), rows = this.rows(columns);
    const cell = (setting, column) => make('td', {class: column.number ? 'number' : undefined, 'data-column': column.name}, column.draw(setting));
    this.shown = shown;
    this.table.replaceChildren(
      make('thead', {}, make('tr', {}, columns.map(column => this.heading(column)))),
      make('tbody', {}, rows.slice(0, shown).map(setting =>
        make('tr', {class: this.view.picks.includes(setting) ? 'pick' : undefined}, columns.map(column => cell(setting, column))))));
    this.count.textContent = `${tickText(rows.length)} of ${tickText(this.view.settings.length)} settings, on the ${this.view.splitName}`;
    this.more.hidden = rows.length <= shown;
  }
}
