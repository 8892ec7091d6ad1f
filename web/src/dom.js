// The script never writes markup. Text goes in as text nodes, so nothing in a rule file can become an element.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes False and undefined leave one out. */

/**
 * @template {Element} Target
 * @param {Target} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new ReferenceError(`The page has no ${id}.`);
  return element;
}

/**
 * Leaves equal text alone, which a screen reader would otherwise announce again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Replaces a list of buttons. The keyboard's focus stays in the list, even through a time when it is empty.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 */
export function replaceButtons(list, items) {
  const focused = list.contains(document.activeElement);
  list.replaceChildren(...items);
  if (focused) (list.querySelector("button") ?? list).focus({ preventScroll: true });
}
