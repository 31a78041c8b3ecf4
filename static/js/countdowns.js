// Clocks count down from the server's time, whatever this device's clock says.
import { all } from "./dom.js";
import { on } from "./socket.js";

const URGENT_SECONDS = 60;
let offset = 0;

/** @param {number} seconds */
function format(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

function tick() {
  for (const clock of all("[data-deadline]")) {
    const seconds = Math.max(0, Math.round((Number(clock.dataset.deadline) - Date.now() - offset) / 1000));
    if (clock.textContent !== format(seconds)) clock.textContent = format(seconds);
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }
}

on("pong", ({ now }) => (offset = now - Date.now()));
document.addEventListener("duelo:swapped", tick);
setInterval(tick, 250);
tick();
