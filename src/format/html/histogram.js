/**
 * @typedef {object} Histogram
 * @property {"histogram"} type
 * @property {string} title
 * @property {string} table
 * @property {string} column
 * @property {string} unit
 * @property {[number, string][]} marks
 * @property {[number, number, number][]} bins Lowest value, highest value, count.
 */

/**
 * Bars on a logarithmic scale. Those with rows in the table filter it.
 * @param {Histogram} chart
 * @param {TableView} view
 * @param {() => void} reveal Brings the table forward.
 */
function drawHistogram(chart, view, reveal) {
  const values = columnNamed(view.table, chart.column)?.values ?? [];
  const decades = Math.log10(Math.max(10, ...chart.bins.map(([, , count]) => count))) + 1.3;
  // The scale starts below 1, so that a single method still makes a bar.
  const height = (/** @type {number} */ count) => (count ? (100 * (Math.log10(count) + 0.3)) / decades : 0);
  const rightOf = (/** @type {number} */ value) => (100 * chart.bins.filter(([, high]) => high <= value).length) / chart.bins.length;

  const plot = element("div", { class: "plot", role: "group", "aria-label": chart.title });
  for (let power = 0; power <= decades - 1.3; power++) {
    const label = new Intl.NumberFormat("en-US", { notation: "compact" }).format(10 ** power);
    plot.append(element("div", { class: "rule", style: `bottom:${height(10 ** power)}%` }, element("span", {}, label)));
    }
  for (const value of [10, 100, 1000, 10000].filter((value) => chart.bins.some(([, high]) => high === value))) {
    plot.append(element("span", { class: "tick", style: `left:${rightOf(value)}%` }, grouped(value)));
  }
  for (const [value, label] of chart.marks) {
    const text = element("span", {}, element("b", {}, String(value)), `${label} limit`);
    plot.append(element("div", { class: "mark", style: `left:${rightOf(value)}%` }, text));
  }

  /** @param {HTMLElement} [chosen] */
  const press = (chosen) => plot.querySelectorAll("button").forEach((bar) => (bar.ariaPressed = String(bar === chosen)));
  const clear = () => {
    press();
    view.select(chart);
  };
  for (const [low, high, count] of chart.bins) {
    const range = `${grouped(low)}${low < high ? `–${grouped(high)}` : ""} ${chart.unit}`;
    const test = (/** @type {number} */ row) => low <= (values[row] ?? 0) && (values[row] ?? 0) <= high;
    const passed = chart.marks.filter(([value]) => value < low).length;
    const fill = element("i", { style: `height:${height(count)}%` });
    const attributes = { class: `bar past-${passed}`, title: `${range}: ${grouped(count)}` };
    const rows = values.filter((_, row) => test(row)).length;
    if (values.length > 0 && rows !== count) attributes.title += ` (rows in the table: ${grouped(rows)})`;
    if (rows === 0) {
      plot.append(element("div", attributes, fill));
      continue;
    }
    const choose = () => {
      if (bar.ariaPressed === "true") return clear();
      press(bar);
      view.select(chart, { label: range, test, clear });
      reveal();
    };
    const bar = button({ ...attributes, "aria-label": attributes.title }, choose, fill);
    plot.append(bar);
  }
  press();
  useArrowKeys(plot);
  const hint = `Count by ${chart.unit}, on logarithmic axes.${plot.querySelector("button") ? " Click a solid bar to filter the table." : ""}`;
  return element("section", { class: "card histogram" }, element("h2", {}, chart.title), element("p", {}, hint), plot);
}
