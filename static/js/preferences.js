// Choices that belong to this device: a checkbox with data-preference is remembered in the browser.
import { all } from "./dom.js";

/** @param {string} name */
export function prefers(name) {
  return localStorage.getItem(name) === "true";
}

for (const box of /** @type {HTMLInputElement[]} */ (all("input[data-preference]"))) {
  const name = box.dataset.preference ?? "";
  box.checked = prefers(name);
  box.addEventListener("change", () => localStorage.setItem(name, String(box.checked)));
}
