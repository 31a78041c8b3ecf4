// The device's share sheet, or the clipboard.
import { announce } from "./announcer.js";
import { onClick, one, text } from "./dom.js";
import { toastError } from "./toasts.js";

const SAY_COPIED_FOR = 2500;

/**
 * @param {string} words
 * @param {HTMLElement} button
 */
async function copy(words, button) {
  const isCopied = await (navigator.clipboard?.writeText(words).then(
    () => true,
    () => copyBySelecting(words, button),
  ) ?? copyBySelecting(words, button));
  if (!isCopied) return toastError(text("not_copied"));
  button.dataset.label ??= button.textContent;
  button.textContent = text("copied");
  announce(text("copied"));
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), SAY_COPIED_FOR);
}

/**
 * Copies without the Clipboard API, which plain HTTP does not have.
 * @param {string} words
 * @param {HTMLElement} button
 */
function copyBySelecting(words, button) {
  const field = Object.assign(document.createElement("textarea"), { value: words, readOnly: true });
  field.className = "visually-hidden";
  button.after(field); // Nothing outside an open dialog can be selected.
  field.select();
  field.setSelectionRange(0, words.length);
  const isCopied = document.execCommand("copy");
  field.remove();
  button.focus();
  return isCopied;
}

/**
 * Shares the button's text with this page's link, or else the text of the element that `data-from` names.
 * @param {HTMLElement} button
 */
async function share(button) {
  const { words, from } = button.dataset;
  const message = from
    ? { text: await textOf(from) }
    : { text: words, url: one("#share-link").getAttribute("value") ?? "" };
  const whole = Object.values(message).join(" ");
  if (!("share" in navigator)) return copy(whole, button);
  try {
    // eslint-disable-next-line no-restricted-properties -- checked above
    await navigator.share(message);
  } catch (error) {
    const isCancelledOrOpen = error instanceof DOMException && ["AbortError", "InvalidStateError"].includes(error.name);
    if (!isCancelledOrOpen) await copy(whole, button); // Sharing has failed, so the text is copied instead.
  }
}

/**
 * Returns an element's text, and first waits for htmx to load the element if need be.
 * @param {string} id
 */
async function textOf(id) {
  while (!document.getElementById(id))
    await new Promise((resolve) => addEventListener("htmx:afterSwap", resolve, { once: true }));
  return one(`#${id}`).textContent;
}

/** Adds the player's language to the address bar if a link copied from there would get a preview in another. */
function nameLanguageInAddress() {
  const address = new URL(location.href);
  const ofPreview =
    address.searchParams.get("language") ??
    document.querySelector("meta[name=preview-language]")?.getAttribute("content");
  if (typeof ofPreview !== "string" || ofPreview === document.documentElement.lang) return;
  address.searchParams.set("language", document.documentElement.lang);
  history.replaceState(history.state, "", address);
}

nameLanguageInAddress();
onClick("[data-copy]", (button) => {
  const source = one(`#${button.dataset.copy}`);
  copy(source instanceof HTMLInputElement ? source.value : (source.textContent ?? ""), button);
});
onClick("[data-action=share]", share);
