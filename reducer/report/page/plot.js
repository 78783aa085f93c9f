// Elements, scales and axes. Text only ever enters the page as a text node.

const svgTags = new Set(['svg', 'line', 'path', 'circle', 'rect', 'text']);

// make returns an element. An attribute that is a function listens for the event of that name.
function make(tag, attributes = {}, ...children) {
  const node = svgTags.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(child => child != null));
  return node;
}

function chooser(label, options, value, choose) {
  const select = make('select', {name: label, change: () => choose(options[select.selectedIndex])},
    options.map(option => make('option', {}, String(option))));
  select.selectedIndex = options.indexOf(value);
  return make('label', {}, label, select);
}

const swatch = colour => make('span', {class: 'swatch', style: `background:${colour}`});

function legend(names, colourOf) {
  return make('div', {class: 'legend'}, names.map(name => make('span', {}, swatch(colourOf(name)), name)));
}

const extent = values => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const tickText = value => value.toLocaleString('en', {maximumSignificantDigits: 6});

// A scale has ticks, their text, and at(value): from 0 to 1 along its axis.
function linearScale(values, steps = 5, room = 0.06) {
  let [low, high] = extent(values);
  const pad = (high - low) * room || Math.abs(low) * 0.05 || 1;
  const negative = low < 0;
  [low, high] = [low - pad, high + pad];
  const power = 10 ** Math.floor(Math.log10((high - low) / steps));
  const step = power * [1, 2, 5, 10].find(factor => power * factor * (steps + 1) >= high - low);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) {
    if (n >= 0 || negative) ticks.push(n * step + 0); // + 0 turns -0 into 0
  }
  return {ticks, text: tickText, at: value => (value - low) / (high - low)};
}

// spaced keeps those of a scale's values whose labels do not collide.
function spaced(values, at, gap) {
  return values.reduce((kept, v) => kept.length && at(v) - at(kept.at(-1)) < gap ? kept : [...kept, v], []);
}

// sweptScale suits the values of a parameter, given ascending: names, numbers, or numbers that grow by factors.
function sweptScale(values) {
  if (typeof values[0] === 'string') {
    const at = value => (values.indexOf(value) + 0.5) / values.length;
    return {ticks: values, text: value => value.length > 12 ? '…' + value.slice(-11) : value, at, named: true};
  }
  const [low, high] = extent(values);
  if (values.length === 1) return {ticks: values, text: tickText, at: () => 0.5};
  const median = values[Math.floor((values.length - 1) / 2)];
  if (low <= 0 || high / low < 16 || median > high / 3) return linearScale(values);
  const at = value => 0.05 + 0.9 * Math.log(value / low) / Math.log(high / low);
  return {ticks: spaced(values, at, 0.13), text: tickText, at};
}

// Plot is a pair of axes that takes marks in the units of the data.
class Plot {
  constructor({width, height, x, y, xTitle, yTitle, left = 56}) {
    Object.assign(this, {width, left, right: width - 10, top: 10, bottom: height - 38, spots: []});
    this.x = value => this.left + x.at(value) * (this.right - this.left);
    this.y = value => this.bottom - y.at(value) * (this.bottom - this.top);
    this.svg = make('svg', {
      viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${yTitle || 'Settings'} against ${xTitle}`,
      pointermove: event => this.point(event), pointerleave: () => this.point(null),
    });
    for (const tick of x.ticks) {
      if (!x.named) this.add('line', {class: 'grid', x1: this.x(tick), x2: this.x(tick), y1: this.top, y2: this.bottom});
      this.add('text', {x: this.x(tick), y: this.bottom + 15, 'text-anchor': 'middle'}, x.text(tick));
    }
    for (const tick of y.ticks) {
      this.add('line', {class: 'grid', x1: this.left, x2: this.right, y1: this.y(tick), y2: this.y(tick)});
      this.add('text', {x: this.left - 7, y: this.y(tick) + 4, 'text-anchor': 'end'}, y.text(tick));
    }
    this.add('text', {class: 'title', x: (this.left + this.right) / 2, y: height - 4, 'text-anchor': 'middle'}, xTitle);
    const middle = (this.top + this.bottom) / 2;
    this.add('text', {class: 'title', transform: `translate(10 ${middle}) rotate(-90)`, 'text-anchor': 'middle'}, yTitle);
  }

  add(tag, attributes, ...children) {
    return this.svg.appendChild(make(tag, attributes, ...children));
  }

  // line joins [x, y] pairs.
  line(pairs, attributes) {
    const d = 'M' + pairs.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join('L');
    return this.add('path', {d, fill: 'none', ...attributes});
  }

  // dots draws {x, y, setting, group} points as one path, which keeps thousands of them quick.
  dots(points, colour, radius, opacity = 1) {
    const d = points.map(p => `M${this.x(p.x).toFixed(1)} ${this.y(p.y).toFixed(1)}h0`).join('');
    this.add('path', {class: 'dots', d, stroke: colour, 'stroke-width': 2 * radius, 'stroke-linecap': 'round', opacity});
    for (const point of points) this.spots.push({point, x: this.x(point.x), y: this.y(point.y)});
  }

  // point describes the dot nearest to the pointer, and makes it this.near.
  point(event) {
    const tip = document.getElementById('tip');
    this.near = null;
    if (event) {
      const box = this.svg.getBoundingClientRect(), scale = this.width / box.width;
      const x = (event.clientX - box.left) * scale, y = (event.clientY - box.top) * scale;
      let reach = 18;
      for (const spot of this.spots) {
        const distance = Math.hypot(spot.x - x, spot.y - y);
        if (distance <= reach) [reach, this.near] = [distance, spot.point];
      }
    }
    tip.hidden = !this.near;
    if (!this.near) return;
    tip.textContent = this.describe(this.near);
    tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + 'px';
    tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8) + 'px';
  }
}
