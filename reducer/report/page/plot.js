// Scales, axes and the tip that describes a dot.

/**
 * A scale places a value from 0 to 1 along its axis.
 * @typedef {{ticks: number[], text: (value: number) => string, at: (value: number) => number, named?: boolean}} Scale
 * @typedef {{setting: Setting, x: number, y: number, group?: string}} Point
 */

/** @param {number[]} values */
const extent = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

/** @type {(values: number[], steps?: number, room?: number) => Scale} */
function linearScale(values, steps = 5, room = 0.06) {
  const [least, most] = extent(values);
  const pad = (most - least) * room || Math.abs(least) * 0.05 || 1;
  const [low, high] = [least - pad, most + pad];
  const power = 10 ** Math.floor(Math.log10((high - low) / steps));
  const step = power * ([1, 2, 5].find((factor) => power * factor * (steps + 1) >= high - low) ?? 10);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) {
    if (n >= 0 || least < 0) ticks.push(n * step + 0); // + 0 turns -0 into 0
  }
  return { ticks, text: numberText, at: (value) => (value - low) / (high - low) };
}

/**
 * Suits a parameter's values, given ascending. It is logarithmic if they grow by factors.
 * @param {number[]} values
 * @returns {Scale}
 */
function sweptScale(values) {
  const [low, high] = extent(values);
  if (values.length === 1) return { ticks: values, text: numberText, at: () => 0.5 };
  const median = values[Math.floor((values.length - 1) / 2)];
  if (low <= 0 || high / low < 16 || median > high / 3) return linearScale(values);
  /** @param {number} value */
  const at = (value) => 0.05 + (0.9 * Math.log(value / low)) / Math.log(high / low);
  const ticks = [low];
  for (const value of values) if (at(value) - at(ticks[ticks.length - 1]) >= 0.13) ticks.push(value);
  return { ticks, text: numberText, at };
}

/**
 * Takes each name's place in names as its value.
 * @param {string[]} names
 * @returns {Scale}
 */
const namedScale = (names) => ({
  ticks: [...names.keys()], named: true,
  text: (n) => (names[n].length > 12 ? `…${names[n].slice(-11)}` : names[n]),
  at: (n) => (n + 0.5) / names.length,
});

/**
 * Returns an axis for a parameter's values, and where on it a value lies.
 * @param {string[]} values
 */
function parameterAxis(values) {
  const texts = [...new Set(values)].sort();
  const numeric = texts.every((text) => Number.isFinite(Number(text)));
  return {
    scale: numeric ? sweptScale(texts.map(Number).sort((a, b) => a - b)) : namedScale(texts),
    place: (/** @type {string} */ text) => (numeric ? Number(text) : texts.indexOf(text)),
  };
}

const tip = element("#tip");

// Plot is a pair of axes that takes marks in the units of the data.
class Plot {
  /**
   * @param {Pick<View, "describe" | "missed">} view
   * @param {string[]} metrics those that a dot's tip gives
   * @param {{width: number, height: number, x: Scale, y: Scale, xTitle: string, yTitle: string}} shape
   */
  constructor(view, metrics, { width, height, x, y, xTitle, yTitle }) {
    this.view = view;
    this.metrics = metrics;
    this.width = width;
    this.left = yTitle ? 56 : 4;
    this.right = width - 10;
    this.top = 10;
    this.bottom = height - 38;
    /** @type {Point[]} */
    this.points = [];
    this.x = (/** @type {number} */ value) => this.left + x.at(value) * (this.right - this.left);
    this.y = (/** @type {number} */ value) => this.bottom - y.at(value) * (this.bottom - this.top);
    this.svg = make("svg", {
      class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yTitle || "Settings"} against ${xTitle}`,
      pointermove: (event) => event.pointerType === "touch" || this.describe(event),
      pointerleave: (event) => event.pointerType === "touch" || (tip.hidden = true),
      click: (event) => this.click(event),
    });
    for (const tick of x.ticks) {
      if (!x.named) this.add("line", { class: "grid", x1: this.x(tick), x2: this.x(tick), y1: this.top, y2: this.bottom });
      this.add("text", { x: this.x(tick), y: this.bottom + 15, "text-anchor": "middle" }, x.text(tick));
    }
    for (const tick of y.ticks) {
      this.add("line", { class: "grid", x1: this.left, x2: this.right, y1: this.y(tick), y2: this.y(tick) });
      this.add("text", { x: this.left - 7, y: this.y(tick) + 4, "text-anchor": "end" }, y.text(tick));
    }
    this.add("text", { class: "title", x: (this.left + this.right) / 2, y: height - 4, "text-anchor": "middle" }, xTitle);
    this.add("text", { class: "title", transform: `translate(10 ${height / 2}) rotate(-90)`, "text-anchor": "middle" }, yTitle);
  }

  /** @type {(tag: string, attributes: Attributes, text?: string) => void} */
  add(tag, attributes, text) {
    this.svg.append(make(tag, attributes, text));
  }

  /** @type {(pairs: number[][], attributes: Attributes) => void} */
  line(pairs, attributes) {
    const d = `M${pairs.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join("L")}`;
    this.add("path", { d, fill: "none", ...attributes });
  }

  /**
   * Draws points as one path, which keeps thousands of them quick.
   * @type {(points: Point[], colour: string, radius: number, opacity?: number) => void}
   */
  dots(points, colour, radius, opacity = 1) {
    const d = points.map((p) => `M${this.x(p.x).toFixed(1)} ${this.y(p.y).toFixed(1)}h0.01`).join("");
    this.add("path", { class: "dots", d, stroke: colour, "stroke-width": 2 * radius, "stroke-linecap": "round", opacity });
    this.points = this.points.concat(points);
  }

  /**
   * Shows the tip of the dot nearest to the pointer, and returns that dot.
   * @param {PointerEvent} event
   */
  describe(event) {
    const box = this.svg.getBoundingClientRect();
    const scale = box.width / this.width;
    let [reach, near] = [22, /** @type {Point | undefined} */ (undefined)];
    for (const point of this.points) {
      const distance = Math.hypot(box.left + scale * this.x(point.x) - event.clientX, box.top + scale * this.y(point.y) - event.clientY);
      if (distance <= reach) [reach, near] = [distance, point];
    }
    tip.hidden = !near;
    if (!near) return undefined;
    tip.textContent = this.view.describe(near.setting, this.metrics, near.group);
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
    return near;
  }

  /**
   * A click on a dot whose tip is showing asks for its setting. A finger cannot
   * hover, so its first tap only shows the tip.
   * @param {PointerEvent} event
   */
  click(event) {
    const before = tip.hidden ? "" : tip.textContent;
    const near = this.describe(event);
    if (near && tip.textContent === before && this.view.missed.has(near.setting)) {
      this.svg.dispatchEvent(new CustomEvent("find", { bubbles: true, detail: near.setting.Cells[0] }));
    }
  }
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => Map<string, T[]>} */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
