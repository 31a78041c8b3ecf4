// Clocks count down from the server's time, whatever this device's clock says.
import { all } from "./dom.js";
import { on } from "./socket.js";
import { toastError } from "./toasts.js";

const URGENT_SECONDS = 60;
/** @type {number | null} */
let offset = null;
/** @type {string | undefined} */
let warnedOf;

/** @param {number} seconds */
function format(seconds) {
  const [hours, minutes] = [seconds / 3600, (seconds / 60) % 60].map(Math.floor);
  if (hours >= 10) return `${hours} h`;
  if (hours) return `${hours}:${String(minutes).padStart(2, "0")} h`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

function tick() {
  if (offset === null) return;
  for (const clock of all("[data-deadline]")) {
    const seconds = Math.max(0, Math.round((Number(clock.dataset.deadline) - Date.now() - offset) / 1000));
    if (clock.textContent !== format(seconds)) clock.textContent = format(seconds);
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS);
    const { warning, deadline } = clock.dataset;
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
document.addEventListener("duelo:swapped", tick);
setInterval(tick, 250);
