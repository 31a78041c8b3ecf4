// Draws the hand and its two buttons.
import { all, one, text } from "../dom.js";

export const dice = all("[data-die]");
export const slots = all("[data-slot]");
export const rollButton = one("[data-action=roll]");
export const jokerButton = one("[data-action=joker]");

/** @param {import("./hand.js").Hand} hand */
export function drawDice(hand) {
  one("#tray").classList.toggle("joker-mode", hand.jokerMode);
  const isFiveAlike =
    !hand.rolling && dice.every((_, place) => hand.faceOf(place) && hand.faceOf(place) === hand.faceOf(0));
  one("#tray").classList.toggle("five-alike", isFiveAlike);
  const inView = hand.inView();
  dice.forEach((die, place) => {
    const [face, slot] = [hand.faceOf(place), hand.slots[place]];
    die.dataset.face = String(face);
    die.dataset.kept = die.ariaPressed = String(slot !== null);
    die.ariaLabel = face ? text("die", { number: inView.indexOf(place) + 1, face }) : text("blank");
    die.style.setProperty("--column", String(slot ?? place));
    die.style.setProperty("--depth", String(hand.rests[place][0]));
    die.style.setProperty("--tilt", String(hand.rests[place][1]));
    die.classList.toggle("shaking", hand.rolling?.includes(place) ?? false);
    die.classList.toggle("turned", hand.turned?.place === place);
  });
}

/** @param {{rollsLeft: number, canRoll: boolean, jokers: number, jokerMode: boolean}} buttons */
export function drawButtons({ rollsLeft, canRoll, jokers, jokerMode }) {
  rollButton.ariaDisabled = String(!canRoll);
  all(".rolls i").forEach((dot, index) => dot.classList.toggle("left", index < rollsLeft));
  one("#rolls-left").textContent = text("rolls_left", { rolls: rollsLeft });
  jokerButton.hidden = !jokers;
  jokerButton.textContent = text("joker", { count: jokers });
  jokerButton.ariaPressed = String(jokerMode);
}

/** @param {number[]} places */
export function tumble(places) {
  for (const place of places) dice[place].classList.add("landing");
}

for (const die of dice) {
  for (const type of ["animationend", "animationcancel"]) {
    die.addEventListener(type, (event) => {
      if (/** @type {AnimationEvent} */ (event).animationName === "land") die.classList.remove("landing");
    });
  }
}
