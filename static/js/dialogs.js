import { all, onClick, one } from "./dom.js";

/** @param {HTMLElement} dialog */
function open(dialog) {
  // A new key each time: only a repeat of this very request is the same table.
  const key = dialog.querySelector("[name=request_key]");
  if (key instanceof HTMLInputElement) key.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
  if (dialog instanceof HTMLDialogElement) showWhileItMakesSense(dialog);
  const [wrong] = all("[aria-invalid=true]", dialog);
  if (wrong) wrong.focus();
  else if (matchMedia("(pointer: coarse)").matches) {
    dialog.tabIndex = -1;
    dialog.focus(); // not its first field, or a phone's keyboard would cover the rest
  }
}

/**
 * A dialog with `data-while` closes when what that selects leaves the page.
 * @param {HTMLDialogElement} dialog
 */
function showWhileItMakesSense(dialog) {
  const makesSense = () => document.querySelector(dialog.dataset.while ?? "body");
  const check = () => makesSense() || dialog.close();
  if (makesSense()) document.addEventListener("duelo:swapped", check);
  dialog.showModal();
  const toasts = one("#toasts");
  dialog.append(toasts); // everything outside a modal dialog is out of reach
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
  // By its id, since the server may replace the button meanwhile. A menu has closed by then.
  const { id } = button.closest(".menu")?.querySelector("summary") ?? button;
  dialog.addEventListener("close", () => document.getElementById(id)?.focus(), { once: true });
  const invitee = dialog.querySelector("[name=invite]");
  if (invitee instanceof HTMLInputElement) invitee.value = dataset.invite ?? "";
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
