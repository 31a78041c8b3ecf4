// Keeps secrets and a player's pages out of the browser's history. The server's `no-store` is not enough for that:
// browsers still freeze whole pages for the Back button, and save text fields and sent forms with each history entry.
import { all } from "./dom.js";

const SECRET_FIELDS = "input[name*=password], input[name=code]";
const { isPrivate, answersAForm } = /** @type {HTMLElement} */ (document.querySelector("meta[name=history]")).dataset;
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const cameBack = arrival?.type === "back_forward" || history.state?.wasFrozen === true;

// This turns the entry into a plain link. Otherwise it would hold a refused form, password included, and could resend it.
if (answersAForm || history.state?.wasFrozen) history.replaceState(null, "");

// The server would show a key or recovery codes again for a while after a password check, but Back must not reveal
// them.
if (cameBack) {
  for (const secret of all("[data-secret]")) secret.remove();
  for (const note of all("[data-instead-of-secret]")) note.hidden = false;
} else {
  for (const link of all("a[data-starts-itself]")) addEventListener("load", () => link.click());
}

// A browser does not save a text field whose autocomplete is off. Until the first input, it may still offer a code.
addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches("[name=code]")) target.autocomplete = "off";
});

if (isPrivate || document.querySelector("[data-private]")) {
  addEventListener("pagehide", ({ persisted }) => {
    for (const field of all(SECRET_FIELDS)) /** @type {HTMLInputElement} */ (field).value = "";
    if (!persisted) return;
    // The page is emptied before the browser caches it, since the player may log out or pass the device on before
    // coming back. Its height is kept, for the scroll position.
    document.body.style.minHeight = `${document.body.scrollHeight}px`;
    document.body.replaceChildren();
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    history.replaceState({ wasFrozen: true }, ""); // The reloaded page could not tell otherwise that it came back.
    location.reload();
  });
}
