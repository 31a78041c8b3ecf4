import { all, onClick, one } from "./dom.js";

/** @param {HTMLElement} dialog */
function open(dialog) {
  // Each opening gets a new key. The server takes two requests with the same key for a repeat, and opens one table.
  const key = dialog.querySelector("[name=request_key]");
  if (key instanceof HTMLInputElement) key.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
  if (dialog instanceof HTMLDialogElement) showWhileRelevant(dialog);
  const [wrong] = all("[aria-invalid=true]", dialog);
  if (wrong) wrong.focus();
  else if (matchMedia("(pointer: coarse)").matches) {
    dialog.tabIndex = -1;
    dialog.focus(); // Focusing the first field would bring up a phone's keyboard over the rest.
  }
}

/**
 * Shows a dialog. If it has a selector in `data-while`, it closes once nothing on the page matches that.
 * @param {HTMLDialogElement} dialog
 */
function showWhileRelevant(dialog) {
  const isRelevant = () => document.querySelector(dialog.dataset.while ?? "body");
  const check = () => isRelevant() || dialog.close();
  if (isRelevant()) document.addEventListener("duelo:swapped", check);
  dialog.showModal();
  const toasts = one("#toasts");
  dialog.append(toasts); // Everything outside a modal dialog is inert.
  const tidyUp = () => {
    document.removeEventListener("duelo:swapped", check);
    if (dialog.contains(toasts)) one("#offline").after(toasts);
    forgetErrors(dialog);
  };
  dialog.addEventListener("close", tidyUp, { once: true });
}

/** @param {HTMLElement} dialog */
function forgetErrors(dialog) {
  for (const error of all(".error[role=alert]", dialog)) error.remove();
  for (const field of all("[aria-invalid]", dialog)) field.removeAttribute("aria-invalid");
  for (const help of all(".help", dialog)) help.hidden = false;
}

onClick("[data-open]", (button) => {
  const { dataset } = button;
  const dialog = one(`#${dataset.open}`);
  // The focus returns by id, since the server may replace the button. For a menu's item, it goes to the closed menu.
  const { id } = button.closest(".menu")?.querySelector("summary") ?? button;
  dialog.addEventListener("close", () => document.getElementById(id)?.focus(), { once: true });
  if (dataset.confirm) {
    one("h2", dialog).textContent = dataset.question ?? "";
    one("p", dialog).textContent = dataset.effect ?? "";
    one("[form]", dialog).setAttribute("formaction", dataset.confirm);
  }
  open(dialog);
});
onClick("[data-close]", (button) => button.closest("dialog")?.close());

for (const dialog of all("dialog[data-show]")) {
  open(dialog);
  history.replaceState(null, "", "/");
}
