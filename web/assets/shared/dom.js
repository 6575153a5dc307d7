// These helpers find and create elements. They always insert a string as text, never as markup, because bots'
// names and replies cannot be trusted.

/** @typedef {Node | string} Child */

/**
 * Returns the element with this id. It throws if there is none, or if the element is not of this type.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no #${id} of the right type.`);
  return /** @type {T} */ (found);
}

/**
 * Creates an HTML element. `properties` are DOM properties, such as `className`, and not attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Creates an SVG element. Unlike `html`, it takes attributes, such as `class`.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {() => unknown} onclick
 * @param {Child[]} children
 */
export const button = (onclick, ...children) => html("button", { type: "button", onclick }, ...children);

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const span = (className, ...children) => html("span", { className }, ...children);

/** @param {Child[]} children */
export const note = (...children) => html("p", { className: "note" }, ...children);

/** @param {Side} side */
export const disc = (side) => html("span", { className: `disc ${side}`, role: "img", ariaLabel: side });

/**
 * Selects the option with this value, if there is one.
 * @param {HTMLSelectElement} select
 * @param {string | null | undefined} value
 */
export function selectOption(select, value) {
  const option = [...select.options].find((option) => option.value === value);
  if (option) option.selected = true;
}

/**
 * Returns whether Alt, Ctrl or Meta is down, in which case the key belongs to a browser or system shortcut.
 * @param {KeyboardEvent} event
 */
export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

/**
 * Makes the browser save a file.
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  // No event says when the browser has finished reading it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
