// 1-5 keep, R rolls, J is the joker, and the arrows move over the card's open boxes.
import { all } from "../dom.js";
import { prefers } from "../preferences.js";

/** @param {{press: (position: number) => void, roll: () => void, joker: () => void}} actions */
export function watchKeys({ press, roll, joker }) {
  document.addEventListener("keydown", (event) => {
    const isElsewhere =
      event.target instanceof Element && event.target.closest("input, textarea, select, dialog, .menu[open]");
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.repeat && event.key === "Enter") return event.preventDefault(); // held down, it would click on and on
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (step && focusBox(step)) event.preventDefault();
    if (event.repeat || !prefers("shortcuts")) return;
    // By the key's place too, since on an AZERTY keyboard the top row has no digits without Shift.
    const digit = event.key.match(/^[1-5]$/)?.[0] ?? event.code.match(/^Digit([1-5])$/)?.[1];
    if (digit) press(Number(digit) - 1);
    else if (event.key.toLowerCase() === "r") roll();
    else if (event.key.toLowerCase() === "j") joker();
  });
}

/** @param {number} step */
function focusBox(step) {
  const boxes = all("button[data-box]").filter((box) => !box.ariaDisabled || box === document.activeElement);
  if (!boxes.length) return false;
  const current = boxes.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  boxes.at((current < 0 ? Math.min(step, 0) : current + step) % boxes.length)?.focus();
  return true;
}
