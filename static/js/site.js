// What every page runs.
import "./countdowns.js";
import "./dialogs.js";
import { swapIn } from "./fragments.js";
import { on, start } from "./socket.js";
import { toastError } from "./toasts.js";

const title = document.title;

function markTitle() {
  document.title = document.querySelector("[data-waits]") ? `● ${title}` : title;
}

on("update", ({ html }) => swapIn(html));
on("error", ({ message }) => toastError(message));
document.addEventListener("duelo:swapped", markTitle);
markTitle();

document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; samesite=lax`;

// Not before the page's other modules have said what they listen for.
document.addEventListener("DOMContentLoaded", () => {
  if (document.body.dataset.socket) start(document.body.dataset.socket);
});
