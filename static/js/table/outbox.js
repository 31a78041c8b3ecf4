// Moves on their way to the server. Each is sent again until the card shows it; repeats are harmless.
import { on, ping, send } from "../socket.js";

const RESEND_AFTER = 2500;

/** @type {{type: "move", move: string, seen: number}[]} */
let queue = [];
let timer = 0;

export function isWaiting() {
  return queue.length > 0;
}

export function isRolling() {
  return queue.some(({ move }) => move.startsWith("roll"));
}

/** The box of a score that is not answered yet. */
export function sentBox() {
  return queue.find(({ move }) => move.startsWith("score"))?.move.split(" ")[1];
}

/**
 * @param {string} move
 * @param {number} seen How many of the player's moves the server has confirmed.
 */
export function post(move, seen) {
  queue.push({ type: "move", move, seen: seen + queue.length });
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
  queue = isOurs ? rest : [];
  flush();
  return isOurs;
}

export function abandon() {
  queue = [];
  flush();
}

function flush() {
  clearTimeout(timer);
  if (!queue.length) return;
  send(queue[0]);
  timer = setTimeout(() => {
    ping();
    flush();
  }, RESEND_AFTER);
}

on("open", flush);
