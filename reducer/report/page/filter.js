// The filter of the table of settings: words to find, and comparisons such as gini>0.2.

/** @type {Record<string, (a: number, b: number) => boolean>} */
const orderings = { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b };

/**
 * Returns what a filter can compare, by name: the table's columns and the parameters.
 * A parameter also goes by its name in labels, such as lambda for diversify_lambda.
 * @type {(view: View, columns: Column[]) => Map<string, (setting: Setting) => (string | number | undefined)[]>}
 */
function filterFields(view, columns) {
  const parameters = [...new Set(view.settings.flatMap((setting) => Object.keys(setting.Params)))];
  /** @param {string} name */
  const shortName = (name) => name.replace(/_method$/, "").replace(/^(segment|diversify)_/, "");
  /** @type {ReturnType<typeof filterFields>} */
  const fields = new Map(columns.map((column) => [column.name, (s) => [column.key(s)]]));
  for (const name of [...parameters.map(shortName), ...parameters]) {
    const meant = parameters.filter((parameter) => parameter === name || shortName(parameter) === name);
    fields.set(name, (s) => meant.map((parameter) => s.Params[parameter]));
  }
  return fields.set("cell", (s) => s.Cells);
}

/**
 * Turns one word of the filter into a test of a setting, or says why it cannot.
 * @type {(view: View, fields: ReturnType<typeof filterFields>, word: string) => ((setting: Setting) => boolean) | string}
 */
function matcher(view, fields, word) {
  const [, name, sign, wanted] = word.match(/^([\w.]+)(<=|>=|!=|==|<|>|=)(.*)$/) ?? [];
  if (!sign) return (setting) => [nameOf(setting), ...setting.Cells].join(" ").toLowerCase().includes(word);
  const field = fields.get(name);
  if (!field) return `There is no column or parameter "${name}". Use one of: ${[...fields.keys()].join(", ")}.`;
  if (!wanted) return `Give a value after ${name}${sign}.`;
  if (sign in orderings) {
    if (Number.isNaN(Number(wanted))) return `${name}${sign} needs a number, and "${wanted}" is not one.`;
    return (setting) => field(setting).some((own) => own !== undefined && orderings[sign](Number(own), Number(wanted)));
  }
  /** @param {Setting} setting */
  const equal = (setting) => view.text(setting, name, "Texts") === wanted ||
    field(setting).some((own) => own !== undefined && (String(own).toLowerCase() === wanted || Number(own) === Number(wanted)));
  return (setting) => equal(setting) === (sign !== "!=");
}

/**
 * Returns the settings that match every word of a filter and, if there are none, why.
 * @type {(view: View, columns: Column[], filter: string) => {settings: Setting[], reason: string}}
 */
function filtered(view, columns, filter) {
  const words = filter.toLowerCase().replace(/\s*([<>!=]=|[<>=])\s*/g, "$1").split(/\s+/).filter(Boolean);
  const fields = filterFields(view, columns);
  let { settings } = view;
  for (const word of words) {
    const test = matcher(view, fields, word);
    if (typeof test === "string") return { settings: [], reason: test };
    settings = settings.filter(test);
    if (!settings.length) {
      return { settings, reason: `No setting matches "${word}"${view.settings.some(test) ? " together with the words before it" : ""}.` };
    }
  }
  return { settings, reason: "" };
}
