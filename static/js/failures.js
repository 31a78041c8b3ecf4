// Shows a toast when a request that the player made cannot reach the site, instead of the browser's error page.
import { one, text } from "./dom.js";
import { isReachable } from "./socket.js";
import { toastError } from "./toasts.js";

const HTMX_FAILURES = { sendError: "unreachable", timeout: "unreachable", responseError: "failed" };

let hasJustAnswered = false;

for (const [type, why] of Object.entries(HTMX_FAILURES))
  addEventListener(`htmx:${type}`, (event) => {
    // An automatic refresh fails silently, since the banner already shows that the connection is lost.
    if (/** @type {CustomEvent} */ (event).detail.requestConfig.triggeringEvent?.isTrusted) toastError(text(why));
  });

// `navigator.onLine` and the banner can both be wrong, so a test request decides whether the site is really down.
// A button that leads away from a card always sends that request first, since both signs appear late.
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
