import { all, onClick, one } from "./dom.js";

/** @param {HTMLElement} dialog */
function open(dialog) {
  // A new key each time: only a repeat of this very request is the same table.
  const key = dialog.querySelector("[name=request_key]");
  if (key instanceof HTMLInputElement) key.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
}

onClick("[data-open]", (button) => open(one(`#${button.dataset.open}`)));
onClick("[data-close]", (button) => button.closest("dialog")?.close());

for (const dialog of all("dialog[data-show]")) {
  open(dialog);
  history.replaceState(null, "", "/");
}
