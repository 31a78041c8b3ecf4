// The player's own turn: what each action does, and what the server's answer changes.
import { announce } from "../announcer.js";
import { all, onClick, one, text } from "../dom.js";
import { on, send } from "../socket.js";
import { watchDice } from "./gestures.js";
import { Hand } from "./hand.js";
import { watchKeys } from "./keys.js";
import { abandon, confirm, post, unanswered } from "./outbox.js";
import "./reactions.js";
import { showTip } from "./tips.js";
import { drawButtons, drawDice, jokerButton, rollButton, tumble } from "./tray.js";

const ROLLS = 3;

const hand = Hand.restore();
/** @type {import("./hand.js").Turn} */
let turn = JSON.parse(one("#turn").textContent);
/** The box that one more press will score or strike. */
let armed = "";
let hint = "";
let byFinger = false;

const scoring = () => unanswered().find((move) => move.startsWith("score"));
const rolling = () => unanswered().some((move) => move.startsWith("roll"));
const rollsLeft = () => (scoring() ? ROLLS : turn.rollsLeft) - Number(rolling());
const jokersToPlay = () => (turn.playing && !turn.rollsLeft && !scoring() ? turn.jokersLeft : 0);
const canHandleDice = () => turn.playing && (hand.faces[0] > 0 || rolling());

function draw() {
  one("#table").dataset.playing = String(turn.playing);
  drawDice(hand);
  drawButtons({
    rollsLeft: rollsLeft(),
    canRoll: !rolling() && rollsLeft() > 0 && hand.slots.includes(null),
    jokers: jokersToPlay(),
    jokerMode: hand.jokerMode,
  });
  for (const cell of all("button[data-box]")) {
    cell.toggleAttribute("data-armed", cell.dataset.box === armed);
    cell.toggleAttribute("data-sent", cell.dataset.box === scoring()?.split(" ")[1]);
  }
  one("#hint").textContent = hint || (hand.jokerMode ? text("joker_mode") : "");
  one("#hint").hidden = !one("#hint").textContent;
  showTip(turn, Boolean(one("#hint").textContent));
  hand.save();
}

/** Shows the outcome of an action, with a hint if it needs one. */
function show(newHint = "", newArmed = "") {
  [hint, armed] = [newHint, newArmed];
  if (hint) announce(hint);
  draw();
}

function roll() {
  if (!turn.playing || rolling()) return;
  if (!rollsLeft()) return show(text("no_rolls"));
  if (!hand.slots.includes(null)) return show(text("all_kept"));
  post(["roll", ...hand.keptFaces().sort()].join(" "), turn.moves);
  hand.throwFreeDice();
  show();
}

/** @param {HTMLElement} cell */
function chooseBox(cell) {
  const { box, name, state } = cell.dataset;
  if (cell.ariaDisabled || unanswered().length) return;
  if (!turn.dice.length) return show(text("roll_first"));
  const isStrike = state !== "offer";
  if (armed !== box && (byFinger || (isStrike && turn.rollsLeft))) {
    return show(text(isStrike ? "strike" : "confirm", { box: name, points: cell.textContent }), box);
  }
  const joker = hand.joker();
  post(`score ${box}${joker ? ` joker ${joker.join(" ")}` : ""}`, turn.moves);
  hand.clear();
  show();
}

/** @param {number} place */
function pressDie(place) {
  if (!canHandleDice()) return turn.playing ? show(text("roll_first")) : undefined;
  if (!hand.jokerMode) return dropDie(place, hand.slots[place] === null ? place : null);
  hand.turn(place);
  announce(text("die", { number: place + 1, face: hand.faceOf(place) }));
  previewJoker();
  show();
}

/**
 * @param {number} place
 * @param {number | null} slot
 */
function dropDie(place, slot) {
  if (slot === null) hand.release(place);
  else hand.keep(place, slot);
  const kept = hand.keptFaces();
  announce(kept.length ? text("kept", { faces: kept.join(", ") }) : text("none_kept"));
  show();
}

function toggleJoker() {
  if (!jokersToPlay()) return;
  hand.toggleJokerMode();
  if (hand.jokerMode) announce(text("joker_mode"));
  previewJoker();
  show();
}

function previewJoker() {
  send({ type: "preview", joker: hand.joker(), seen: turn.moves });
}

/** @param {import("./hand.js").Turn} next */
function receive(next) {
  const hasMoved = next.moves !== hand.moves;
  turn = next;
  if (!turn.playing) {
    abandon();
    hand.clear();
    return show();
  }
  confirm(turn);
  if (unanswered().length) return draw(); // the hand is already a move ahead
  const rolled = hand.receive(turn);
  tumble(rolled);
  if (rolled.length) announce(text("rolled", { faces: hand.faces.join(", "), rolls: turn.rollsLeft }));
  if (hand.turned) previewJoker();
  if (hasMoved) show();
  else draw();
}

on("update", (frame) => (frame.turn ? receive(frame.turn) : draw()));
on("error", ({ code }) => {
  if (code === "unavailable" || code === "too_fast") return; // the outbox tries again
  abandon();
  hand.rolling = null;
  receive(turn);
});

addEventListener("pointerdown", ({ pointerType }) => (byFinger = pointerType === "touch"), true);
addEventListener("keydown", ({ key }) => {
  byFinger = false;
  if (key === "Escape") show();
});
addEventListener("click", ({ target }) => armed && target instanceof Element && !target.closest("button") && show());
// A double click on the button must not spend a second roll.
rollButton.addEventListener("click", ({ detail }) => detail < 2 && roll());
jokerButton.addEventListener("click", toggleJoker);
onClick("button[data-box]", chooseBox);
watchDice({
  canDrag: () => canHandleDice() && !hand.jokerMode,
  everyClickCounts: () => hand.jokerMode,
  press: pressDie,
  drop: dropDie,
});
watchKeys({ press: pressDie, roll, joker: toggleJoker });
receive(turn);
