// What every page runs.
import { swapIn } from "./fragments.js"; // This comes first, to record the page before other scripts change it.
import "./countdowns.js";
import "./csrf.js";
import "./dialogs.js";
import "./failures.js";
import "./fields.js";
import "./forms.js";
import "./history.js";
import "./lobby.js";
import "./menus.js";
import "./preferences.js";
import "./push.js";
import "./receipts.js";
import "./refreshes.js";
import "./share.js";
import { on, start } from "./socket.js";
import "./terms.js";
import { dropToasts, toastError, toastNotice } from "./toasts.js";

const title = document.title;

function markTitle() {
  if (!document.hidden) document.querySelector("[data-waits=until-seen]")?.removeAttribute("data-waits");
  document.title = document.querySelector("[data-waits]") ? `● ${title}` : title;
}

on("update", ({ html }) => swapIn(html));
on("error", ({ message }) => toastError(message));
on("notice", ({ html }) => document.body.dispatchEvent(new Event(`duelo:${toastNotice(html)}`)));
on("outdated", ({ notices }) => dropToasts(notices));
on("news", () => document.body.dispatchEvent(new Event("duelo:news")));
on("joined", () => document.body.dispatchEvent(new Event("duelo:connected")));
for (const type of ["duelo:swapped", "visibilitychange"]) document.addEventListener(type, markTitle);
markTitle();

// This header stops the server from redirecting a hidden tab. The tab repeats its request once it is visible.
addEventListener("htmx:configRequest", (event) => {
  if (document.hidden) /** @type {CustomEvent} */ (event).detail.headers["Duelo-Hidden"] = "true";
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) document.body.dispatchEvent(new Event("duelo:shown"));
});

// The socket starts only after the page's other modules have added their listeners.
queueMicrotask(() => {
  document.documentElement.dataset.ready = ""; // The styles hide every button that needs a script until this is set.
  if (document.body.dataset.socket) start(document.body.dataset.socket);
});
