import { all, one } from "./dom.js";

const SHOW_FOR = 8000;

/** @param {string} message */
export function toastError(message) {
  const toast = document.createElement("p");
  toast.className = "toast error";
  toast.textContent = message;
  showToast(toast);
}

/** @param {HTMLElement} toast */
export function showToast(toast) {
  for (const twin of all(".toast")) if (twin.textContent === toast.textContent) twin.remove();
  one("#toasts").append(toast);
  expire(toast);
}

/** @param {HTMLElement} toast */
function expire(toast) {
  setTimeout(() => (toast.matches(":hover, :focus-within") ? expire(toast) : toast.remove()), SHOW_FOR);
}

all(".toast").forEach(expire);
