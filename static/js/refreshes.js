// News that comes while a part is reloading makes it load again.
// htmx queues that request, but drops it if the answer replaces the element that asked.

/** @type {WeakSet<Element>} */
const overtaken = new WeakSet();

addEventListener("htmx:confirm", (event) => {
  const { elt, verb } = /** @type {CustomEvent} */ (event).detail;
  if (verb === "get" && elt.classList.contains("htmx-request")) overtaken.add(elt);
});
addEventListener("htmx:afterSettle", (event) => {
  const { elt: successor, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const path = successor.getAttribute("hx-get");
  if (!overtaken.delete(requestConfig.elt) || requestConfig.elt.isConnected || !path) return;
  const request = Reflect.get(window, "htmx").ajax("get", path, { source: successor });
  request.catch(() => {}); // the page asks again on reconnecting
});
