// Loads what can wait until the dice are ready: htmx, which no move needs, and the stylesheets that came inline.
import { one } from "../dom.js";
import { keepCookie } from "../storage.js";

const RETRY_AFTER = 3000;
const later = /** @type {HTMLTemplateElement} */ (one("#later"));

/** @param {{src: string}} script */
function fetchScript({ src }) {
  const onerror = () => setTimeout(() => fetchScript({ src }), RETRY_AFTER);
  document.head.append(Object.assign(document.createElement("script"), { src, async: false, onerror }));
}

/** Caches the stylesheets and sets a cookie, so that the server does not inline them in the next table's page. */
async function cacheStyles() {
  const { files, cookie } =
    /** @type {HTMLElement | null} */ (document.querySelector("style[data-files]"))?.dataset ?? {};
  if (!files || !cookie) return;
  await Promise.all(files.split(" ").map(async (file) => (await fetch(file)).blob()));
  keepCookie(cookie);
}

// htmx would never start if it came between DOMContentLoaded and load.
addEventListener("load", () => later.content.querySelectorAll("script").forEach(fetchScript));
addEventListener(
  "htmx:load",
  () => {
    later.toggleAttribute("data-done", true);
    cacheStyles().catch(() => {}); // the next table tries again
  },
  { once: true },
);
