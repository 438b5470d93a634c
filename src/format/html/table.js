const PAGE_ROWS = 50;

/** Columns with a higher `detail` start out hidden. */
const SHOWN_DETAIL = 3;

/** A table that can be sorted and filtered. Only one page of rows is in the document at a time. */
class TableView {
  /**
   * @param {Table} table
   * @param {string[]} terms Words that the page explains, in rising order of concern.
   */
  constructor(table, terms) {
    this.table = table;
    this.terms = terms;
    this.order = [...Array(table.rows).keys()];
    this.matching = this.order;
    this.page = 0;
    /** @type {{column: Column, ascending: boolean} | undefined} */
    this.sorting = undefined;
    /** @type {Map<object, {label: string, test: RowTest, clear: () => void}>} What each chart has selected. */
    this.selections = new Map();

    const number = table.columns.find((column) => !isText(column));
    const placeholder = `Filter: words${number ? `, or ${number.name}>1000` : ""}`;
    this.search = element("input", { type: "search", placeholder, "aria-label": `Filter ${table.name}`, spellcheck: "false" });
    this.search.addEventListener("input", () => this.filter());
    this.allColumns = element("input", { type: "checkbox" });
    this.allColumns.addEventListener("change", () => this.drawHead());
    const toggle = element("label", {}, this.allColumns, "All columns");
    toggle.hidden = table.columns.every((column) => column.detail <= SHOWN_DETAIL);

    const wrap = element("input", { type: "checkbox" });
    wrap.addEventListener("change", () => this.scroller.classList.toggle("wrapped", wrap.checked));

    this.chips = element("div", { class: "chips" });
    this.head = element("tr");
    this.body = element("tbody");
    this.empty = element("p", { class: "empty" }, table.rows ? "No row matches." : "Nothing to list.");
    this.count = element("span", { class: "count", role: "status" });
    this.previous = button({ "aria-label": "Previous page" }, () => this.turn(-1), "‹");
    this.next = button({ "aria-label": "Next page" }, () => this.turn(1), "›");
    const grid = element("table", {}, element("thead", {}, this.head), this.body);
    this.scroller = element("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": table.name }, grid);
    const pager = element("div", { class: "pager" }, this.count, this.previous, this.next);
    const tools = element("div", { class: "tools" }, this.search, toggle, element("label", {}, wrap, "Whole names"), pager);
    this.root = element("div", { role: "tabpanel", id: `table-${table.name}` }, tools, this.chips, this.scroller, this.empty);
    this.drawHead();
  }

  get columns() {
    return this.table.columns.filter((column) => this.allColumns.checked || column.detail <= SHOWN_DETAIL);
  }

  /**
   * Sets or removes the filter of one chart.
   * @param {object} chart
   * @param {{label: string, test: RowTest, clear: () => void}} [selection]
   */
  select(chart, selection) {
    if (selection) this.selections.set(chart, selection);
    else this.selections.delete(chart);
    const chips = [...this.selections.values()].map(({ label, clear }) => {
      const remove = () => {
        clear();
        this.search.focus({ preventScroll: true });
      };
      return button({ "aria-label": `Remove the filter ${label}` }, remove, label);
    });
    this.chips.replaceChildren(...chips);
    this.filter();
  }

  filter() {
    const words = this.search.value.toLowerCase().replace(/(\w)\s*([<>]=?|=)\s+/g, "$1$2").replace(/\s+(?=[<>]=?\d)/g, "").split(/\s+/).filter(Boolean);
    const tests = [...this.selections.values()].map(({ test }) => test).concat(words.map((word) => wordTest(this.table, word)));
    this.matching = this.order.filter((row) => tests.every((test) => test(row)));
    this.page = 0;
    this.drawRows();
  }

  /** @param {Column} column */
  sort(column) {
    const ascending = this.sorting?.column === column ? !this.sorting.ascending : isText(column);
    this.sorting = { column, ascending };
    this.order = sortedRows(column, ascending);
    this.markSorting();
    this.filter();
  }

  /** @param {number} step */
  turn(step) {
    if (this.page + step < 0 || (this.page + step) * PAGE_ROWS >= this.matching.length) return;
    this.page += step;
    this.drawRows();
  }

  drawHead() {
    const cells = this.columns.map((column) =>
      element("th", { scope: "col", class: column.kind }, button({}, () => this.sort(column), column.name)),
    );
    this.head.replaceChildren(...cells);
    this.markSorting();
    this.drawRows();
  }

  markSorting() {
    const direction = this.sorting?.ascending ? "ascending" : "descending";
    this.columns.forEach((column, at) => (this.head.cells[at].ariaSort = column === this.sorting?.column ? direction : null));
  }

  drawRows() {
    const [first, total, columns] = [this.page * PAGE_ROWS, this.matching.length, this.columns];
    const rows = this.matching.slice(first, first + PAGE_ROWS);
    this.body.replaceChildren(...rows.map((row) => element("tr", {}, ...columns.map((column) => this.cell(column, row)))));
    this.scroller.scrollTop = 0;
    this.empty.hidden = total > 0;
    const range = total > PAGE_ROWS ? `${grouped(first + 1)}–${grouped(first + rows.length)} of ` : "";
    this.count.textContent = `${range}${grouped(total)} ${total === 1 ? "row" : "rows"}`;
    this.previous.ariaDisabled = String(first === 0);
    this.next.ariaDisabled = String(first + PAGE_ROWS >= total);
  }

  /**
   * @param {Column} column
   * @param {number} row
   */
  cell(column, row) {
    const text = cellText(column, row);
    if (!isText(column)) return element("td", { class: column.kind }, text);
    if (column.role === "verdict" && this.terms.includes(text)) return element("td", {}, badge(text, this.terms));
    const content = element("div", { title: text }, element("bdi", { dir: "ltr" }, text));
    return element("td", { class: `${column.kind} ${column.detail ? "detail" : ""}` }, content);
  }
}

/**
 * @param {string} term
 * @param {string[]} terms
 */
function badge(term, terms) {
  return element("span", { class: `badge concern-${terms.length - terms.indexOf(term)}` }, term);
}
