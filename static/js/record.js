// Plays a duel's record through on dice that this browser has dealt. It takes nothing from the server.
import { scores, UPPER_BOXES } from "./scoring.js";

const BOXES = 13;
const BONUS = 35;

/**
 * @typedef {{moves: string[], total: number}} Seat
 * @typedef {{seed: string, commitment: string, rules: {bonus_from: number, jokers: number}, seats: Seat[]}} DuelRecord
 */

/**
 * @param {any} value
 * @returns {value is DuelRecord}
 */
export function isRecord(value) {
  const isSeat = (/** @type {any} */ seat) =>
    Array.isArray(seat?.moves) && seat.moves.every((/** @type {unknown} */ move) => typeof move === "string");
  const hasRules = [63, 64].includes(value?.rules?.bonus_from) && [0, 3].includes(value.rules.jokers);
  const hasProof = typeof value?.seed === "string" && typeof value.commitment === "string";
  const hasSeats = Array.isArray(value?.seats) && value.seats.length === 2 && value.seats.every(isSeat);
  return value?.format === 1 && hasRules && hasProof && hasSeats;
}

/**
 * The dice that remain, or null if those faces are not among them.
 * @param {number[]} dice
 * @param {number[]} faces
 */
function without(dice, faces) {
  const rest = [...dice];
  for (const face of faces) {
    if (!rest.includes(face)) return null;
    rest.splice(rest.indexOf(face), 1);
  }
  return rest;
}

/**
 * The card's total, or the number of the first move that these dice do not allow.
 * @param {string[]} moves
 * @param {DuelRecord["rules"]} rules
 * @param {number[][][]} deals By round and roll.
 * @returns {{total?: number, badMove?: number}}
 */
export function playThrough(moves, rules, deals) {
  /** @type {Map<string, number>} */
  const card = new Map();
  /** @type {number[]} */
  let dice = [];
  let [rolls, jokers, isClosed] = [0, rules.jokers, false];

  /** @param {number[]} kept */
  function roll(kept) {
    if (rolls === 3 || kept.length > 4 || !without(dice, kept)) return false;
    dice = [...kept, ...deals[card.size][rolls++].slice(0, 5 - kept.length)];
    return true;
  }

  /**
   * @param {string} box
   * @param {number[]} joker The old face and the new, or nothing.
   */
  function score(box, [old, turned]) {
    const others = without(dice, old ? [old] : []);
    if (!rolls || !others || card.has(box) || (old && (rolls < 3 || !jokers-- || old === turned))) return false;
    const points = scores(old ? [...others, turned] : dice).get(box);
    if (points === undefined) return false;
    card.set(box, points);
    [dice, rolls] = [[], 0];
    return true;
  }

  for (const [index, written] of moves.entries()) {
    const move = written.trim().replace(/\s+/g, " ");
    const faces = (move.match(/\d/g) ?? []).map(Number);
    const box = move.match(/^score ([a-z_]+)( joker [1-6] [1-6])?$/)?.[1];
    const closes = move === "close" && index > 0;
    if (isClosed || card.size === BOXES) return { badMove: index + 1 };
    if (!(closes || (box ? score(box, faces) : /^roll( [1-6])*$/.test(move) && roll(faces))))
      return { badMove: index + 1 };
    isClosed = closes;
  }
  if (!isClosed && card.size < BOXES) return { badMove: moves.length + 1 };
  const sumOf = (/** @type {string[]} */ boxes) => boxes.reduce((sum, box) => sum + (card.get(box) ?? 0), 0);
  return { total: sumOf([...card.keys()]) + (sumOf(UPPER_BOXES) >= rules.bonus_from ? BONUS : 0) };
}
