import { all, onClick, one } from "./dom.js";

const SHOW_FOR = 8000;
const SHOW_QUESTION_FOR = 25000;

/** @param {string} message */
export function toastError(message) {
  const toast = document.createElement("p");
  toast.className = "toast error";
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
  // The page that it is about has the same buttons already.
  if (toast.dataset.about === location.pathname) one(".buttons", toast).remove();
  show(toast);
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
  expire(toast);
}

/** @param {HTMLElement} toast */
function expire(toast) {
  const isInUse = () => toast.matches(":hover, :focus-within");
  setTimeout(
    () => (isInUse() ? expire(toast) : toast.remove()),
    toast.querySelector("[form]") ? SHOW_QUESTION_FOR : SHOW_FOR,
  );
}

onClick(".toast .dismiss", (button) => button.parentElement?.remove());
all(".toast").forEach(expire);
