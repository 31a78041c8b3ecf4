// Mouse, pen and finger on the dice: a press, a double press, or a drag.
import { onClick } from "../dom.js";
import { dice, slots } from "./tray.js";

const DRAG_THRESHOLD = 6;
const DOUBLE_CLICK_TIME = 500;
const DOUBLE_CLICK_RADIUS = 16;

/**
 * @typedef {object} Gestures
 * @property {() => boolean} canDrag
 * @property {() => boolean} everyClickCounts
 * @property {(place: number) => void} press
 * @property {(place: number, slot: number | null) => void} drop
 */

/** @type {MouseEvent | null} */
let lastClick = null;

/** @param {Gestures} gestures */
export function watchDice(gestures) {
  // After a click on a button, such as Roll, another click on the same die is deliberate and not a double click.
  onClick("button:not([data-die])", () => (lastClick = null));
  dice.forEach((die, place) => watch(die, place, gestures));
}

/**
 * @param {HTMLElement} die
 * @param {number} place
 * @param {Gestures} gestures
 */
function watch(die, place, gestures) {
  /** @type {PointerEvent | null} */
  let down = null;
  let dragged = false;

  die.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || down) return;
    [down, dragged] = [event, false];
    die.setPointerCapture(event.pointerId);
  });

  die.addEventListener("pointermove", (event) => {
    if (event.pointerId !== down?.pointerId || !gestures.canDrag()) return;
    dragged ||= distance(event, down) > DRAG_THRESHOLD;
    if (!dragged) return;
    die.classList.add("dragged");
    die.style.setProperty("--drag-x", `${event.clientX - down.clientX}px`);
    die.style.setProperty("--drag-y", `${event.clientY - down.clientY}px`);
    markTarget(slotUnder(event));
  });

  // Despite `touch-action`, Chromium takes a quick drag for a fling, and would spend the next tap on stopping it.
  die.addEventListener("touchmove", (event) => dragged && event.preventDefault(), { passive: false });

  die.addEventListener("pointerup", (event) => {
    if (event.pointerId !== down?.pointerId || !dragged) return;
    // A hurried click slips a little, and is still a click.
    if (distance(event, down) >= die.offsetWidth / 4) gestures.drop(place, slotUnder(event));
    else if (!isSecondClick(event)) gestures.press(place);
  });

  die.addEventListener("lostpointercapture", () => {
    down = null;
    die.classList.remove("dragged");
    die.style.removeProperty("--drag-x");
    die.style.removeProperty("--drag-y");
    markTarget(null);
  });

  die.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || (!dragged && (gestures.everyClickCounts() || !isSecondClick(event)))) gestures.press(place);
  });
}

/**
 * Detects a double click by time and position, since another die may be under the pointer by then.
 * @param {MouseEvent} click
 */
function isSecondClick(click) {
  const first = lastClick;
  lastClick = click;
  if (!first || click.timeStamp - first.timeStamp > DOUBLE_CLICK_TIME) return false;
  return distance(click, first) < DOUBLE_CLICK_RADIUS;
}

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/** @param {PointerEvent} event */
function slotUnder({ clientX, clientY }) {
  const index = slots.findIndex((slot) => {
    const { left, right, top, bottom, width } = slot.getBoundingClientRect();
    const margin = width / 5;
    return clientX > left - margin && clientX < right + margin && clientY > top - margin && clientY < bottom + margin;
  });
  return index < 0 ? null : index;
}

/** @param {number | null} target */
function markTarget(target) {
  slots.forEach((slot, index) => slot.classList.toggle("target", index === target));
}
