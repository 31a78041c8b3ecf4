// Holds what the player does while a roll is on its way, to be carried out when the dice land.

// Older actions are dropped, since the player was probably just clicking at a table that did not respond.
const LONGEST_HEAD_START = 1500;

/** @type {{act: () => void, at: number, box?: string}[]} */
let held = [];

/**
 * @param {() => void} act
 * @param {string} [box] The box that it chooses, which replaces another that was chosen just before.
 */
export function hold(act, box) {
  if (box) while (held.at(-1)?.box && held.at(-1)?.box !== box) held.pop();
  held.push({ act, at: performance.now(), box });
}

export function acts() {
  return held.map(({ act }) => act);
}

export function boxes() {
  return held.map(({ box }) => box);
}

export function areTooOld() {
  return held.length > 0 && performance.now() - held[0].at > LONGEST_HEAD_START;
}

export function forget() {
  held = [];
}
