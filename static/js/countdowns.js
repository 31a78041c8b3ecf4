// Clocks count down from the server's time, whatever this device's clock says.
import { all } from "./dom.js";
import { on } from "./socket.js";
import { toastError } from "./toasts.js";

const URGENT_SECONDS = 60;
const DISPATCH_AGAIN_AFTER = 3000;
/** @type {number | null} */
let offset = null;
/** @type {string | undefined} */
let warnedOf;
let dispatchedAt = -Infinity;

/** @param {number} seconds */
function format(seconds) {
  const [hours, minutes] = [seconds / 3600, (seconds / 60) % 60].map(Math.floor);
  if (hours >= 10) return `${hours} h`;
  if (hours) return `${hours}:${String(minutes).padStart(2, "0")} h`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Fires the event of a countdown that has run out. It repeats until the clock is replaced, since the page may be
 * offline.
 * @param {string} name
 */
function dispatchExpiry(name) {
  if (performance.now() - dispatchedAt < DISPATCH_AGAIN_AFTER) return;
  dispatchedAt = performance.now();
  document.body.dispatchEvent(new Event(`duelo:${name}`));
}

function tick() {
  if (offset === null) return;
  for (const clock of all("[data-deadline]")) {
    const { warning, deadline, then } = clock.dataset;
    const left = Number(deadline) - Date.now() - offset;
    const seconds = Math.max(0, Math.round(left / 1000));
    if (clock.textContent !== format(seconds)) clock.textContent = format(seconds);
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS && !then);
    if (then && left <= 0) dispatchExpiry(then);
    if (warning && seconds <= URGENT_SECONDS && warnedOf !== deadline) {
      warnedOf = deadline;
      toastError(warning);
    }
  }
}

on("pong", ({ now }) => {
  offset = now - Date.now();
  tick();
});
for (const type of ["duelo:swapped", "htmx:afterSwap"]) document.addEventListener(type, tick);
setInterval(tick, 250);
