// The one guard against a second click: a page sends no form while the last is on its way.

// Somebody who stopped the loading gets their buttons back. The server makes that repeat harmless.
const WAIT_FOR_ANSWER = 8000;

let sentAt = -Infinity;

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return; // htmx sends it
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

// A quick answer puts a new page under the second click of a double click, and so another button.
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
