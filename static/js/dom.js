/**
 * Finds an element that must exist.
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function one(selector, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`No ${selector} on this page`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Handles clicks on matching elements, also on those that arrive later.
 * @param {string} selector
 * @param {(element: HTMLElement, event: MouseEvent) => void} handler
 */
export function onClick(selector, handler) {
  document.addEventListener("click", (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handler(/** @type {HTMLElement} */ (element), event); // It may also be a part of a chart.
  });
}

/**
 * A text that the template has translated, with its {blanks} filled in.
 * @param {string} name
 * @param {Record<string, unknown>} [values]
 */
export function text(name, values = {}) {
  return one(`[data-text="${name}"]`).textContent.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
}
