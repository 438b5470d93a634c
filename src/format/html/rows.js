/**
 * @typedef {object} Column
 * @property {string} name
 * @property {"text" | "path" | "sentence" | "integer" | "decimal" | "percent"} kind
 * @property {string | null} role What it says about its row, such as `class` or `jar`.
 * @property {number} detail How readily it is left out; 0 is never.
 * @property {(number | null)[]} values Numbers, or indexes into `texts`.
 * @property {string[]} texts
 * @property {string[]} [short] `texts` without the folder that they all share.
 * @property {string[]} [lowerCase] `texts` in lower case, made at the first search.
 *
 * @typedef {{name: string, rows: number, listsProblems: boolean, columns: Column[]}} Table
 * @typedef {(row: number) => boolean} RowTest
 */

/** @param {Column} column */
function isText(column) {
  return ["text", "path", "sentence"].includes(column.kind);
}

/**
 * @param {Table} table
 * @param {string} name
 */
function columnNamed(table, name) {
  return table.columns.find((column) => column.name === name);
}

/**
 * The folder that all jars share is in the heading. In a cell it would take room and match every filter.
 * @param {Column} column
 */
function shortTexts(column) {
  if (column.role !== "jar") return column.texts;
  if (column.short) return column.short;
  let folder = /^[^!]*[/\\](?=.)/.exec(column.texts[0] ?? "")?.[0] ?? "";
  while (!column.texts.every((text) => text.startsWith(folder))) folder = folder.replace(/[^/\\]*.$/s, "");
  return (column.short = column.texts.map((text) => text.slice(folder.length) || text));
}

/** @param {string} text Such as `1,000` or `1k`. */
function typedNumber(text) {
  return Number(text.replaceAll(",", "").replace(/k$/, "e3").replace(/%$/, "") || NaN);
}

/**
 * @param {Column} column
 * @param {number} row
 */
function cellText(column, row) {
  const value = column.values[row];
  if (value === null) return "";
  if (isText(column)) return printable(shortTexts(column)[value]);
  return column.kind === "percent" ? `${value.toFixed(1)}%` : grouped(value);
}

/**
 * Tests each distinct text once, however many rows share it.
 * @param {Column} column
 * @param {string} word In lower case.
 * @returns {RowTest}
 */
function containing(column, word, whole = false) {
  if (!isText(column)) {
    const wanted = typedNumber(word);
    return (row) => column.values[row] === wanted;
  }
  column.lowerCase ??= shortTexts(column).map((text) => text.toLowerCase());
  const found = column.lowerCase.map((text) => (whole ? text === word : text.includes(word)));
  return (row) => found[column.values[row] ?? -1] === true;
}

/**
 * One word of a filter: `netty`, `jar:netty`, `size>1000`, or `Class.method`.
 * @param {Table} table
 * @param {string} word
 * @returns {RowTest}
 */
function wordTest(table, word) {
  const [, name = "", operator = "", operand = ""] = /^(\w+)([<>]=?|[=:])(.*)$/s.exec(word) ?? [];
  const named = columnNamed(table, name);
  if (named && operand === "") return () => true;
  if (named && /[=:]/.test(operator[0])) return containing(named, operand, operator === "=");
  if (named && !isText(named)) {
    const [bound, sign] = [typedNumber(operand), operator[0] === "<" ? -1 : 1];
    return (row) => {
      const value = named.values[row];
      return value !== null && (Math.sign(value - bound) === sign || (operator.length > 1 && value === bound));
    };
  }
  const tests = table.columns.map((column) => containing(column, word));
  const [, owner, member] = /^(.+?)(?:\.|::|#)([^.]+)$/.exec(word) ?? [];
  const [classes, methods] = ["class", "method"].map((role) => table.columns.find((column) => column.role === role));
  if (member && classes && methods) {
    const [inClass, inMethod] = [containing(classes, owner), containing(methods, member)];
    tests.push((row) => inClass(row) && inMethod(row));
  }
  return (row) => tests.some((test) => test(row));
}

/**
 * The rows in the order of a column. Empty cells come last, and ties keep the report's order.
 * @param {Column} column
 * @param {boolean} ascending
 */
function sortedRows(column, ascending) {
  const ranks = new Uint32Array(column.texts.length);
  const byText = column.texts.map((text, index) => ({ text: text.toLowerCase(), index }));
  byText.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
  byText.forEach(({ index }, rank) => (ranks[index] = rank));
  const keys = Float64Array.from(column.values, (value) =>
    value === null ? Number.MAX_VALUE : (isText(column) ? ranks[value] : value) * (ascending ? 1 : -1),
  );
  return [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
}
