// Moves on their way to the server. Each is sent again until the card shows it, after a reload too; repeats are harmless.
import { on, ping, send } from "../socket.js";
import { onDevice } from "../storage.js";
import { PLACE } from "./place.js";

const RESEND_AFTER = 2500;
// The second key holds the moves that the player made as a visitor, before signing up.
const KEYS = [document.body.dataset.player, ""].map((player) => `outbox:${player}:${PLACE}`);

/** @typedef {{box: string, points: number}} Scoring */

/** @type {{move: string, seen: number, scoring?: Scoring}[]} */
let queue = JSON.parse(onDevice.get(KEYS[0]) ?? onDevice.get(KEYS[1]) ?? "[]");
let isStored = true;
let timer = 0;

export function isWaiting() {
  return queue.length > 0;
}

export function isRolling() {
  return queue.some(({ move }) => move.startsWith("roll"));
}

/** @param {number} moves How many the card has. */
export function isAheadOf(moves) {
  return queue.length > 0 && queue[0].seen > moves;
}

/** A score that is not answered yet. */
export function sentScore() {
  return queue.find(({ scoring }) => scoring)?.scoring;
}

/**
 * @param {string} move
 * @param {number} seen How many of the player's moves the server has confirmed.
 * @param {Scoring} [scoring]
 */
export function post(move, seen, scoring) {
  replace([...queue, { move, seen: seen + queue.length, scoring }]);
  if (queue.length === 1) flush();
}

/**
 * Returns false if another tab moved instead. Whatever was to follow our move would then mean something else.
 * @param {{moves: number, last: string}} card How many moves the card has now, and the last of them.
 */
export function confirm({ moves, last }) {
  const [head, ...rest] = queue;
  if (!head || moves <= head.seen) return true;
  const isOurs = moves === head.seen + 1 && last === head.move;
  replace(isOurs ? rest : []);
  flush();
  return isOurs;
}

export function abandon() {
  if (queue.length) replace([]);
  flush();
}

/** @param {typeof queue} moves */
function replace(moves) {
  queue = moves;
  onDevice.set(KEYS[1], null);
  isStored = onDevice.set(KEYS[0], queue.length ? JSON.stringify(queue) : null);
}

function flush() {
  clearTimeout(timer);
  if (!queue.length) return;
  send({ type: "move", move: queue[0].move, seen: queue[0].seen });
  timer = setTimeout(() => {
    ping();
    flush();
  }, RESEND_AFTER);
}

on("open", flush);
addEventListener("beforeunload", (event) => {
  if (isStored || !sentScore()) return;
  event.preventDefault();
  event.returnValue = true; // for Chrome before 119
});
