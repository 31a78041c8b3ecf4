// Announces text to screen readers. The live region is outside every swapped fragment.
import { one } from "./dom.js";

const KEEP_FOR = 10000;

/** @param {string} words */
export function announce(words) {
  const line = document.createElement("span");
  line.textContent = `${words} `;
  one("#announcer").append(line);
  setTimeout(() => line.remove(), KEEP_FOR);
}
