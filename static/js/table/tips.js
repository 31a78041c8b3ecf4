// A first duel explains itself: each tip shows once, for the roll that it belongs to.
import { all, onClick } from "../dom.js";
import { onDevice } from "../storage.js";

/** @type {Record<string, (turn: import("./hand.js").Turn) => boolean>} */
const moments = {
  keep: ({ rollsLeft }) => rollsLeft === 2,
  joker: ({ rollsLeft, jokersLeft }) => rollsLeft === 0 && jokersLeft > 0,
  score: ({ rollsLeft }) => rollsLeft < 3,
};
const tips = all("[data-tip]");
/** @type {HTMLElement | undefined} */
let current;
let chosenAt = -1;

/** @param {string} [tip] */
const keyOf = (tip) => `tip:${document.body.dataset.player}:${tip}`;

/**
 * A tip that was shown for this very roll is still due after a reload.
 * @param {string} tip
 * @param {number} moves
 */
function isDue(tip, moves) {
  return [null, String(moves)].includes(onDevice.get(keyOf(tip)));
}

/**
 * @param {import("./hand.js").Turn} turn
 * @param {boolean} giveWay Whether something more urgent is being said.
 */
export function showTip(turn, giveWay) {
  if (turn.moves !== chosenAt) {
    chosenAt = turn.moves;
    current = tips.find(({ dataset: { tip = "" } }) => turn.playing && moments[tip](turn) && isDue(tip, turn.moves));
    if (current) onDevice.set(keyOf(current.dataset.tip), String(turn.moves));
  }
  for (const tip of tips) tip.hidden = giveWay || tip !== current;
}

onClick("[data-tip] button", () => {
  if (!current) return;
  onDevice.set(keyOf(current.dataset.tip), "dismissed");
  current.hidden = true;
  current = undefined;
});
