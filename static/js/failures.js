// A press that cannot reach the site says so on the page, and not on the browser's error page or nowhere.
import { one, text } from "./dom.js";
import { isReachable } from "./socket.js";
import { toastError } from "./toasts.js";

const HTMX_FAILURES = { sendError: "unreachable", timeout: "unreachable", responseError: "failed" };

let hasJustAnswered = false;

for (const [type, why] of Object.entries(HTMX_FAILURES))
  addEventListener(`htmx:${type}`, (event) => {
    // What a page refreshes by itself is nobody's press, and the banner tells of a lost connection.
    if (/** @type {CustomEvent} */ (event).detail.requestConfig.triggeringEvent?.isTrusted) toastError(text(why));
  });

// Both signs of being offline can be wrong, as on a laptop that serves itself, so the site is asked first.
// A button that would take a player from their card always asks, since the signs come late.
document.addEventListener("submit", async (event) => {
  const { target, submitter } = event;
  const seemsOnline = navigator.onLine && one("#offline").hidden && !submitter?.closest("[data-ask-first]");
  if (event.defaultPrevented || seemsOnline || hasJustAnswered || !(target instanceof HTMLFormElement)) return;
  event.preventDefault();
  if (!(await isReachable())) return toastError(text("unreachable"));
  hasJustAnswered = true;
  if (submitter?.isConnected ?? true) target.requestSubmit(submitter);
  hasJustAnswered = false;
});
