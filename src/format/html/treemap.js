/**
 * @typedef {{type: "treemap", title: string, table: string, outer: string, classes: string}} Treemap
 * @typedef {{name: string, rows: number[], others?: number}} Group `others` counts the groups merged into it.
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

const LABEL_HEIGHT = 20;

/** Pixels for each tile, on average. What would be smaller is merged into one tile. */
const OUTER_AREA = 1700;
const INNER_AREA = 170;

/**
 * The largest groups, at most `most` of them; the last one then holds all the rest.
 * @param {number[]} rows
 * @param {(row: number) => string} nameOf
 * @param {number} most
 * @returns {Group[]}
 */
function groupRows(rows, nameOf, most) {
  /** @type {Map<string, Group>} */
  const byName = new Map();
  for (const row of rows) {
    const name = nameOf(row);
    if (!byName.has(name)) byName.set(name, { name, rows: [] });
    byName.get(name)?.rows.push(row);
  }
  const groups = [...byName.values()].sort((a, b) => b.rows.length - a.rows.length);
  if (groups.length <= most) return groups;
  const rest = groups.splice(most - 1);
  return [...groups, { name: `+${grouped(rest.length)}`, rows: rest.flatMap((group) => group.rows), others: rest.length }];
}

/**
 * Fills `box` with strips along its shorter side, ending each strip when its tiles stop getting squarer.
 * @param {number[]} weights
 * @param {Box} box
 * @returns {Box[]}
 */
function tile(weights, { x, y, width, height }) {
  if (weights.length === 0) return [];
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
  const [side, length] = [Math.min(width, height), Math.max(width, height)];
  /** @param {number} count */
  const strip = (count) => {
    const weight = sum(weights.slice(0, count));
    const depth = (length * weight) / sum(weights);
    const spans = weights.slice(0, count).map((part) => (side * part) / weight);
    return { depth, spans, worst: Math.max(...spans.map((span) => Math.max(span / depth, depth / span))) };
  };
  let count = 1;
  while (count < weights.length && strip(count + 1).worst <= strip(count).worst) count++;
  const { depth, spans } = strip(count);
  const isColumn = width >= height;
  const boxes = spans.map((span, at) => {
    const along = sum(spans.slice(0, at));
    return isColumn ? { x, y: y + along, width: depth, height: span } : { x: x + along, y, width: span, height: depth };
  });
  const rest = isColumn ? { x: x + depth, y, width: width - depth, height } : { x, y: y + depth, width, height: height - depth };
  return [...boxes, ...tile(weights.slice(count), rest)];
}

/**
 * @param {Box} box
 * @param {number} area
 */
function mostTiles({ width, height }, area) {
  return Math.max(2, Math.min(200, Math.floor((width * height) / area)));
}

/**
 * Choosing a tile filters the table and zooms in on it.
 * @param {Treemap} chart
 * @param {TableView} view
 * @param {() => void} reveal Brings the table forward.
 */
function drawTreemap(chart, view, reveal) {
  const [outer, classes] = [columnNamed(view.table, chart.outer), columnNamed(view.table, chart.classes)];
  if (!outer || !classes || view.table.rows === 0) return undefined;
  const packages = classes.texts.map((name) => name.slice(0, Math.max(0, name.lastIndexOf("."))) || "(default package)");
  const outerOf = (/** @type {number} */ row) => outer.texts[outer.values[row] ?? 0];
  const packageOf = (/** @type {number} */ row) => packages[classes.values[row] ?? 0];
  const fileName = (/** @type {string} */ path) => path.replace(/^[^!]*[/\\](?=.)/, "").replace(/.*!\/.*\/(?=[^/]*\.[jwe]ar)/i, "");

  /** @type {{label: string, rows: number[]}[]} From the whole table down to the chosen tile. */
  const trail = [{ label: "", rows: [...Array(view.table.rows).keys()] }];
  const area = element("div", { class: "tiles", role: "group", "aria-label": chart.title });
  const back = button({ class: "back" }, () => go(trail.length - 1), "‹ Back");

  /**
   * @param {number} kept How many steps of the trail stay.
   * @param {{label: string, rows: number[]}[]} added
   */
  const go = (kept, ...added) => {
    const hadFocus = area.contains(document.activeElement) || document.activeElement === back;
    trail.splice(kept, Infinity, ...added);
    const { label, rows } = trail[trail.length - 1];
    const chosen = new Set(rows);
    view.select(chart, trail.length > 1 ? { label, test: (row) => chosen.has(row), clear: () => go(1) } : undefined);
    draw();
    if (hadFocus) area.querySelector("button")?.focus({ preventScroll: true });
    if (added.length) reveal();
  };

  /**
   * @param {string} kind
   * @param {{label: string, rows: number[]}} step
   * @param {string} text
   * @param {Box} box
   * @param {number} hue
   */
  const tileButton = (kind, step, text, { x, y, width, height }, hue) => {
    const style = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;--hue:${hue}`;
    const title = `${step.label}: ${grouped(step.rows.length)}`;
    const label = width > 44 && height >= 18 ? [element("span", {}, element("bdi", { dir: "ltr" }, printable(text)))] : [];
    if (label.length && height >= 40) label.push(element("small", {}, grouped(step.rows.length)));
    const choose = () => (step.rows.length < trail[trail.length - 1].rows.length || trail.length === 1 ? go(trail.length, step) : reveal());
    return button({ class: kind, style, title, "aria-label": title }, choose, ...label);
  };

  const draw = () => {
    const whole = { x: 0, y: 0, width: area.clientWidth, height: area.clientHeight };
    const groups = groupRows(trail[trail.length - 1].rows, outerOf, mostTiles(whole, OUTER_AREA));
    const boxes = tile(groups.map((group) => group.rows.length), whole);
    const tiles = groups.flatMap((group, at) => {
      const [box, hue] = [boxes[at], (212 + at * 47) % 360];
      const name = printable(group.others ? `${group.name} ${chart.outer}s` : fileName(group.name));
      const step = { label: name, rows: group.rows };
      if (group.others || box.height < 2 * LABEL_HEIGHT || box.width < 45) return [tileButton(group.others ? "others" : "small", step, name, box, hue)];
      const below = { ...box, y: box.y + LABEL_HEIGHT, height: box.height - LABEL_HEIGHT };
      const parts = groupRows(group.rows, packageOf, mostTiles(below, INNER_AREA));
      const inner = tile(parts.map((part) => part.rows.length), below).map((partBox, at) => {
        const { name: text, rows, others } = parts[at];
        return tileButton("inner", { label: `${name} › ${printable(text)}${others ? " packages" : ""}`, rows }, others || partBox.width > 160 ? text : text.slice(text.lastIndexOf(".") + 1), partBox, hue);
      });
      return [tileButton("outer", step, name, { ...box, height: LABEL_HEIGHT }, hue), ...inner];
    });
    area.replaceChildren(...tiles);
    useArrowKeys(area);
    back.hidden = trail.length === 1;
  };

  new ResizeObserver(draw).observe(area);
  const hint = element("p", {}, "Area is the number of rows. Click a tile to zoom in and filter the table.");
  return element("section", { class: "card treemap" }, back, element("h2", {}, chart.title), hint, area);
}
