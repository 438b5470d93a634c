/**
 * Makes an element. Strings among the children become text nodes, so a name can never become markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {Record<string, string | number>} attributes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });

/** @param {number} number */
function grouped(number) {
  return numberFormat.format(number);
}

/**
 * Spells out the characters that are invisible or would reorder the text around them.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (found) => `\\u{${found.charCodeAt(0).toString(16)}}`);
}

/**
 * Makes the buttons in `group` one stop for the Tab key, with the arrow keys moving among them.
 * Call it again whenever the buttons change.
 * @param {HTMLElement} group
 */
function useArrowKeys(group) {
  const buttons = [...group.querySelectorAll("button")];
  /** @param {HTMLButtonElement | undefined} stop */
  const stopAt = (stop) => buttons.forEach((other) => (other.tabIndex = other === stop ? 0 : -1));
  stopAt(buttons.find((other) => other.ariaPressed === "true" || other.ariaSelected === "true") ?? buttons[0]);
  group.onkeydown = (event) => {
    const at = buttons.findIndex((other) => other === document.activeElement);
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = buttons.at(moves[event.key] % buttons.length);
    stopAt(next);
    next?.focus();
  };
}
