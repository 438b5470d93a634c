/**
 * @typedef {object} About
 * @property {string} title
 * @property {string} subject
 * @property {[number, string][]} headline
 * @property {[string, string][]} terms Each word with its meaning.
 * @property {string} advice
 * @property {(Histogram | Treemap)[]} charts
 */

/** The tables behind tabs. A view is made when it is first needed. */
class Tabs {
  /**
   * @param {Table[]} tables
   * @param {string[]} terms
   */
  constructor(tables, terms) {
    this.tables = tables;
    this.terms = terms;
    /** @type {Map<Table, TableView>} */
    this.views = new Map();
    this.tabs = tables.map((table) => {
      const count = element("small", { class: table.listsProblems && table.rows ? "alarm" : "" }, grouped(table.rows));
      return button({ role: "tab" }, () => this.show(table), table.name, count);
    });
    this.list = element("div", { role: "tablist", "aria-label": "Tables" }, ...this.tabs);
    this.panel = element("div");
    this.root = element("section", { class: "card tables" }, this.list, this.panel);
    this.show(tables[0]);
  }

  /** @param {Table} table */
  view(table) {
    const view = this.views.get(table) ?? new TableView(table, this.terms);
    this.views.set(table, view);
    return view;
  }

  /** @param {Table} table */
  show(table) {
    this.tabs.forEach((tab, at) => (tab.ariaSelected = String(this.tables[at] === table)));
    useArrowKeys(this.list);
    this.panel.replaceChildren(this.view(table).root);
  }
}

/**
 * @param {Histogram | Treemap} chart
 * @param {Tabs} tabs
 */
function drawChart(chart, tabs) {
  const table = tabs.tables.find((table) => table.name === chart.table);
  if (!table) return [];
  const reveal = () => {
    tabs.show(table);
    // On a small screen the table is out of sight, and the click would seem to do nothing.
    const hidden = tabs.root.getBoundingClientRect().top + 220 - innerHeight;
    if (hidden > 0) scrollBy(0, hidden);
  };
  const view = tabs.view(table);
  return (chart.type === "histogram" ? drawHistogram(chart, view, reveal) : drawTreemap(chart, view, reveal)) ?? [];
}

/** @param {{about: About, tables: Table[]}} report */
function drawPage({ about, tables }) {
  const subject = printable(about.subject);
  document.title = [about.title, subject].filter(Boolean).join(" · ");
  const terms = about.terms.map(([term]) => term);
  const tabs = new Tabs(tables, terms);
  const counts = about.headline.map(([count, label]) =>
    element("li", { class: label.startsWith("problem") ? "alarm" : "" }, element("b", {}, grouped(count)), label),
  );
  const meanings = about.terms.map(([term, meaning]) =>
    element("div", {}, element("dt", {}, badge(term, terms)), element("dd", {}, meaning)),
  );
  const advice = about.advice.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
  const guide = element("section", { class: "card guide" }, element("h2", {}, "What this means"), element("dl", {}, ...meanings), element("p", {}, ...advice));
  guide.hidden = !about.advice;
  document.body.append(
    element("header", {}, element("p", { class: "brand" }, "jarscan"), element("h1", {}, about.title), element("p", { class: "subject" }, subject)),
    element(
      "main",
      {},
      element("ul", { class: "counts" }, ...counts),
      element("div", { class: "charts" }, ...about.charts.flatMap((chart) => drawChart(chart, tabs))),
      tabs.root,
      guide,
    ),
  );
}

drawPage(JSON.parse(document.getElementById("report")?.textContent ?? ""));
