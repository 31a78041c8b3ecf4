// Celebrates a Yatzy, the bonus or a win. The animation lies over the table, and lets clicks through.
import { one, text } from "../dom.js";
import { toastWords } from "../toasts.js";
import { settle } from "../settling.js";
import { sound } from "./sounds.js";

const CONFETTI = 28;
const LASTS = 1700;
/** @type {["yatzy" | "bonus" | "win", string][]} The greatest first. */
const MOMENTS = [
  ["win", "#result.win"],
  ["yatzy", "#own-yatzy[data-state=scored]"],
  ["bonus", "#own-bonus.earned"],
];
const celebrated = new Set(reached());
let isOver = isShown("[data-result]");
let isPlaying = isShown("button[data-box]");
let knowsOfClosing = isShown("#other-plaque [data-closing]");
let timer = 0;

/** @param {string} selector */
function isShown(selector) {
  return document.querySelector(selector) !== null;
}

function reached() {
  return MOMENTS.filter(([, selector]) => isShown(selector)).map(([name]) => name);
}

/** @param {"yatzy" | "bonus" | "win"} name */
function celebrate(name) {
  const moment = one("#moment");
  const words = document.createElement("strong");
  words.textContent = text(name);
  words.hidden = name === "win"; // the result says so itself
  moment.replaceChildren(words, ...Array.from({ length: CONFETTI }, confettiPiece));
  moment.dataset.moment = name;
  moment.hidden = false;
  sound(name);
  clearTimeout(timer);
  timer = setTimeout(() => (moment.hidden = true), LASTS);
}

function confettiPiece() {
  const piece = document.createElement("i");
  piece.style.setProperty("--angle", `${Math.random()}turn`);
  piece.style.setProperty("--reach", `${20 + Math.random() * 25}vmin`);
  piece.style.setProperty("--hue", String(Math.random() * 360));
  return piece;
}

document.addEventListener("duelo:swapped", () => {
  const fresh = reached().filter((name) => !celebrated.has(name));
  for (const name of fresh) celebrated.add(name);
  const hasJustEnded = !isOver && isShown("[data-result]");
  const hasJustFinished = isPlaying && !isShown("button[data-box]");
  isOver ||= hasJustEnded;
  isPlaying = isShown("button[data-box]");
  if (!isShown("#table[data-seated]")) return;
  if (fresh.length) celebrate(fresh[0]);
  else if (hasJustEnded) sound("end");
  if (hasJustEnded || hasJustFinished) queueMicrotask(focusNextStep); // This runs after the dice are hidden.
});

document.addEventListener("duelo:swapped", () => {
  const why = document.querySelector("#other-plaque [data-closing]")?.getAttribute("data-closing");
  if (why && isPlaying && !knowsOfClosing) toastWords(text(why));
  knowsOfClosing = Boolean(why);
});

function focusNextStep() {
  settle(one("#table"));
  // The focused box has just stopped being a button, so the focus needs a new place.
  const isElsewhere = document.activeElement?.closest("header, dialog, .menu[open]");
  if (!isElsewhere) one(isOver ? "#verdict" : "#prompt").focus({ preventScroll: true });
}
