import { all, onClick, one } from "./dom.js";

const SECONDS = 8;
const SECONDS_FOR_A_QUESTION = 25;

/** @param {string} message */
export function toastError(message) {
  toastWords(message, "error");
}

/** @param {string} message */
export function toastWords(message, level = "info") {
  const toast = document.createElement("p");
  toast.className = `toast ${level}`;
  toast.textContent = message;
  show(toast);
}

/**
 * Returns the notice's kind.
 * @param {string} html
 */
export function toastNotice(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const toast = one(".toast", template.content);
  // A toast about the current page needs no buttons, since the page has the same ones.
  if (toast.dataset.about === location.pathname) one(".buttons", toast).remove();
  show(toast);
  const { thread, about } = toast.dataset;
  if (about && !document.hidden && document.querySelector(`[data-follows="${thread}"]`)) location.assign(about);
  return toast.dataset.notice;
}

/** @param {number[]} noticeIds */
export function dropToasts(noticeIds) {
  for (const id of noticeIds) document.getElementById(`toast-${id}`)?.remove();
}

/** @param {HTMLElement} toast */
function show(toast) {
  for (const twin of all(".toast")) if (twin.textContent === toast.textContent) twin.remove();
  one("#toasts").append(toast);
  if (!("urgent" in toast.dataset)) expire(toast);
}

/**
 * Removes a toast after a while. The time stands still while the toast is hidden, focused or under the pointer.
 * @param {HTMLElement} toast
 */
function expire(toast) {
  let secondsLeft = toast.querySelector("[form], [data-offer]") ? SECONDS_FOR_A_QUESTION : SECONDS;
  const timer = setInterval(() => {
    if (!document.hidden && toast.offsetHeight && !toast.matches(":focus-within, [data-notice]:hover")) secondsLeft--;
    if (secondsLeft <= 0) toast.remove();
    if (!toast.isConnected) clearInterval(timer);
  }, 1000);
}

onClick(".toast .dismiss", (button) => button.parentElement?.remove());
onClick(".toast:not([data-notice])", (toast) => toast.remove());
all(".toast").forEach(expire);
