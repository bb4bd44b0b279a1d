// Builds elements. Strings become text nodes, so no name can become markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * Hides the element if there is nothing to say. It leaves the same content alone, so that a
 * selection survives and a screen reader does not repeat itself.
 * @param {HTMLElement} target
 * @param {...Child} children
 */
export function fill(target, ...children) {
  const draft = element("div", "", ...children);
  if (draft.innerHTML !== target.innerHTML) target.replaceChildren(...draft.childNodes);
  target.hidden = children.every((child) => child === "");
}

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** @param {unknown} error */
export const explain = (error) => sentence(error instanceof Error ? error.message : String(error));
