// What the player presses while the dice are in the air. It is done when they land.

// Further ahead than this, the player is not choosing but clicking at a table that does not answer.
const LONGEST_HEAD_START = 1500;

/** @type {{act: () => void, at: number, box?: string}[]} */
let presses = [];

/**
 * @param {() => void} act
 * @param {string} [box] The box that it chooses, which replaces another that was chosen just before.
 */
export function hold(act, box) {
  if (box) while (presses.at(-1)?.box && presses.at(-1)?.box !== box) presses.pop();
  presses.push({ act, at: performance.now(), box });
}

export function acts() {
  return presses.map(({ act }) => act);
}

export function boxes() {
  return presses.map(({ box }) => box);
}

export function areTooOld() {
  return presses.length > 0 && performance.now() - presses[0].at > LONGEST_HEAD_START;
}

export function forget() {
  presses = [];
}
