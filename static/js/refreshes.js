// Reloads a part of the page once more if it changed while it was being reloaded.
// htmx queues that request, but drops it if the answer replaces the element that asked.

/** @type {WeakSet<Element>} */
const needsReload = new WeakSet();

addEventListener("htmx:confirm", (event) => {
  const { elt, verb } = /** @type {CustomEvent} */ (event).detail;
  if (verb === "get" && elt.classList.contains("htmx-request")) needsReload.add(elt);
});
addEventListener("htmx:afterSettle", (event) => {
  const { elt: successor, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const path = successor.getAttribute("hx-get");
  if (!needsReload.delete(requestConfig.elt) || requestConfig.elt.isConnected || !path) return;
  const request = Reflect.get(window, "htmx").ajax("get", path, { source: successor });
  request.catch(() => {}); // The page reloads the part when it reconnects.
});
