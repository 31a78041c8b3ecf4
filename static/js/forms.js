// Guards against double clicks: a page sends no form while an earlier one is still on its way.

// Forms work again after this long, in case the player stopped the loading. The server makes a repeat harmless.
const WAIT_FOR_ANSWER = 8000;

let sentAt = -Infinity;

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return; // htmx is sending this form.
  if (event.timeStamp - sentAt < WAIT_FOR_ANSWER) event.preventDefault();
  else sentAt = event.timeStamp;
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) sentAt = -Infinity;
});

// By itself htmx would queue the second click, and send it after the first.
addEventListener("htmx:confirm", (event) => {
  const { elt, verb } = /** @type {CustomEvent} */ (event).detail;
  if (verb !== "get" && elt.classList.contains("htmx-request")) event.preventDefault();
});

// If the next page loads quickly, the second half of a double click lands on one of its buttons. That click is ignored.
let hasBeenClicked = false;
addEventListener(
  "click",
  (event) => {
    hasBeenClicked ||= event.detail < 2;
    if (hasBeenClicked) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);
