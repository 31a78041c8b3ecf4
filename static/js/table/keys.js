// 1-5 keep, R rolls, J is the joker, and the arrows move over the card's open boxes.
import { all, one } from "../dom.js";
import { prefers } from "../preferences.js";

/** @param {{press: (position: number) => void, roll: () => void, joker: () => void}} actions */
export function watchKeys({ press, roll, joker }) {
  document.addEventListener("keydown", (event) => {
    const isElsewhere =
      event.target instanceof Element && event.target.closest("input, textarea, select, dialog, .menu[open]");
    // On the training page, the player may still be reading what stands above the table.
    const isFarDown = one("#table").getBoundingClientRect().top > innerHeight / 2;
    if (isElsewhere || isFarDown || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.repeat && event.key === "Enter") return event.preventDefault(); // held down, it would click on and on
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (step && focusBox(step)) event.preventDefault();
    if (event.repeat || !prefers("shortcuts")) return;
    const shortcut = shortcutOf(event);
    if (!shortcut) return;
    event.preventDefault(); // AZERTY's 4 is an apostrophe, with which Firefox would start to search the page.
    if (shortcut === "r") roll();
    else if (shortcut === "j") joker();
    else press(Number(shortcut) - 1);
  });
}

/**
 * A key counts by what it types, so R rolls wherever Dvorak puts it. It counts by its place on the keyboard where the
 * layout has no such key: Greek and Russian have no R, and AZERTY has no digits without Shift.
 * @param {KeyboardEvent} event
 */
function shortcutOf({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase().match(/[1-5rj]/)?.[0];
  // An input method, such as Korean's, reports "Process" in place of the letter.
  const isOtherAlphabet = key === "Process" || /[^\p{Script=Latin}\p{Script=Common}]/u.test(key);
  const places = isOtherAlphabet ? /^(?:Digit|Numpad|Key)([1-5RJ])$/ : /^Digit([1-5])$/;
  return code.match(places)?.[1].toLowerCase();
}

/** @param {number} step */
function focusBox(step) {
  const boxes = all("button[data-box]").filter((box) => !box.ariaDisabled || box === document.activeElement);
  if (!boxes.length) return false;
  const current = boxes.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  boxes.at((current < 0 ? Math.min(step, 0) : current + step) % boxes.length)?.focus();
  return true;
}
