// The player's own turn: what each action does, and what the server's answer changes.
import { announce } from "../announcer.js";
import { onClick, one, text } from "../dom.js";
import { on } from "../socket.js";
import { toastError } from "../toasts.js";
import { cellOf, drawCard, isOnTheCard, question } from "./card.js";
import * as early from "./early.js";
import { watchDice } from "./gestures.js";
import { Hand } from "./hand.js";
import { watchKeys } from "./keys.js";
import { abandon, confirm, isAheadOf, isRolling, isWaiting, post, sentScore } from "./outbox.js";
import { sound } from "./sounds.js";
import { showTip } from "./tips.js";
import { drawButtons, drawDice, jokerButton, rollButton, tumble } from "./tray.js";

const ROLLS = 3;

const hand = Hand.restore(isRolling());
/** @type {import("./hand.js").Turn} */
let turn = JSON.parse(one("#turn").textContent);
/** The box that one more click will score or strike. */
let armed = "";
let hint = "";
/** A hint about the box that was just scored. It stays until the next roll. */
let lastBoxHint = "";
let byFinger = false;
let hasActedSinceRoll = false;

const sentBox = () => sentScore()?.box;
const rollsLeft = () => (sentBox() ? ROLLS : turn.rollsLeft) - Number(isRolling());
const jokersToPlay = () => (turn.playing && !turn.rollsLeft && !sentBox() ? turn.jokersLeft : 0);
const canHandleDice = () => turn.playing && (hand.faces[0] > 0 || isRolling());
const isStrike = (/** @type {string} */ box) => !hand.scoring(box).points;

function draw() {
  one("#table").dataset.playing = String(turn.playing);
  drawCard({ offers: hand.offers(), armed, sent: sentScore(), early: early.boxes() });
  drawDice(hand);
  drawButtons({
    rollsLeft: rollsLeft(),
    canRoll: rollsLeft() > 0 && hand.slots.includes(null),
    jokers: jokersToPlay(),
    jokerMode: hand.jokerMode,
  });
  const words = currentHint();
  one("#hint").textContent = words;
  one("#hint").hidden = !words;
  showTip(turn, Boolean(words));
  hand.save();
}

function currentHint() {
  if (isWaiting() && !one("#offline").hidden) return text("will_be_sent");
  if (armed) return question(armed, hand.scoring(armed).points);
  return hint || (hand.jokerMode ? text("joker_mode") : lastBoxHint);
}

/** Shows the outcome of an action, with a hint if it needs one. */
function show(newHint = "", newArmed = "") {
  [hint, armed] = [newHint, newArmed];
  if (hint || armed) announce(currentHint());
  draw();
}

/**
 * @param {() => void} act
 * @param {string} [box]
 */
function whenDiceLand(act, box) {
  early.hold(act, box);
  hasActedSinceRoll = true;
  draw();
}

function roll() {
  if (!turn.playing) return;
  if (isRolling()) {
    // A second roll with no action in between is a repeated click. It would throw away dice that nobody has seen.
    if (hasActedSinceRoll) whenDiceLand(roll);
    hasActedSinceRoll = false;
    return;
  }
  if (!rollsLeft()) return show(text("no_rolls"));
  if (!hand.slots.includes(null)) return show(text("all_kept"));
  post(["roll", ...hand.keptFaces().sort()].join(" "), turn.moves);
  hand.throwFreeDice();
  hasActedSinceRoll = false;
  lastBoxHint = "";
  sound("roll");
  show();
}

/**
 * @param {string} box
 * @param {boolean} [isUnseen] Whether it was pressed before the dice landed.
 */
function chooseBox(box, isUnseen) {
  if (cellOf(box).ariaDisabled || !turn.playing || box === sentBox()) return;
  if (isRolling()) return whenDiceLand(() => chooseBox(box, true), box);
  if (sentBox() || !turn.dice.length) return show(text("roll_first"));
  if (armed !== box && (byFinger || (isStrike(box) && (turn.rollsLeft || isUnseen)))) return show("", box);
  const { move, points, sparesJoker } = hand.scoring(box);
  sound(points ? "score" : "strike");
  post(move, turn.moves, { box, points });
  lastBoxHint = sparesJoker ? text("joker_kept") : "";
  if (lastBoxHint) announce(lastBoxHint);
  hand.clear();
  show();
  one(".hand").scrollIntoView({ block: "nearest" }); // With enlarged text, the dice may be a scroll away from the card.
}

/** @param {number} place */
function pressDie(place) {
  if (early.acts().length) return whenDiceLand(() => pressDie(place));
  if (!canHandleDice()) return turn.playing ? show(text("roll_first")) : undefined;
  if (!hand.jokerMode) return dropDie(place, hand.slots[place] === null ? place : null);
  hand.turn(place);
  announce(text("die", { number: hand.inView().indexOf(place) + 1, face: hand.faceOf(place) }));
  sound("keep");
  show();
}

/**
 * @param {number} place
 * @param {number | null} slot
 */
function dropDie(place, slot) {
  if (early.acts().length) return whenDiceLand(() => dropDie(place, slot));
  if (slot === null) hand.release(place);
  else hand.keep(place, slot);
  hasActedSinceRoll = true;
  const kept = hand.keptFaces();
  if (!isRolling()) announce(kept.length ? text("kept", { faces: kept.join(", ") }) : text("none_kept"));
  sound("keep");
  show();
}

function toggleJoker() {
  if (isRolling()) return whenDiceLand(toggleJoker);
  if (!jokersToPlay()) return;
  hand.toggleJokerMode();
  if (hand.jokerMode) announce(text("joker_mode"));
  show();
}

/** @param {import("./outbox.js").Scoring} [scoring] A score that left the outbox without being confirmed. */
function warnIfNotSaved(scoring) {
  if (scoring && !isOnTheCard(scoring)) toastError(text("not_saved", { box: cellOf(scoring.box).dataset.name }));
}

/** @param {import("./hand.js").Turn} next */
function receive(next) {
  // The seat was taken in another tab, and this page has only a spectator's parts.
  if (next.playing && !("seated" in one("#table").dataset)) return location.reload();
  const [hasMoved, sent] = [next.moves !== hand.moves, sentScore()];
  turn = next;
  if (!turn.playing) {
    // A cell under the pointer is not swapped yet, so it cannot show whether the score was saved.
    if (sent && !cellOf(sent.box).matches("button")) warnIfNotSaved(sent);
    lastBoxHint = "";
    abandon();
    early.forget();
    hand.clear();
    return show();
  }
  if (!confirm(turn)) {
    warnIfNotSaved(sent);
    early.forget();
  }
  if (isWaiting()) return draw(); // the hand is already a move ahead
  const rolled = hand.receive(turn);
  tumble(rolled);
  if (rolled.length) announce(text("rolled", { faces: hand.faces.join(", "), rolls: turn.rollsLeft }));
  if (hasMoved) show();
  else draw();
  runHeldActions();
}

function giveUpWaiting() {
  warnIfNotSaved(sentScore());
  abandon();
  early.forget();
  hand.rolling = null;
}

function runHeldActions() {
  const [acts, areTooOld] = [early.acts(), early.areTooOld()];
  early.forget();
  if (areTooOld) return show(text("choose_again"));
  for (const act of acts) {
    act();
    if (armed && isStrike(armed)) return; // The player has not seen the question yet, so no held click may confirm it.
  }
}

on("update", ({ turn: next }) => {
  if (!next) return;
  // The site was restored from a backup, and lacks the moves that the queued ones follow.
  if (next.playing && isAheadOf(next.moves)) giveUpWaiting();
  receive(next);
});
document.addEventListener("duelo:swapped", draw);
on("offline", draw);
on("error", ({ code }) => {
  // The outbox will send the move again.
  if (["unavailable", "too_fast", "too_many_sockets", "too_chatty"].includes(code)) return;
  giveUpWaiting();
  receive(turn);
});

addEventListener("pointerdown", ({ pointerType }) => (byFinger = pointerType === "touch"), true);
addEventListener("keydown", ({ key }) => {
  byFinger = false;
  if (key !== "Escape") return;
  early.forget();
  if (hand.jokerMode) hand.toggleJokerMode();
  show();
});
addEventListener("click", ({ target }) => armed && target instanceof Element && !target.closest("button") && show());
// A double click must neither spend a second roll, nor hit the joker that appears under it.
rollButton.addEventListener("click", ({ detail }) => detail < 2 && roll());
jokerButton.addEventListener("click", ({ detail }) => detail < 2 && toggleJoker());
onClick("button[data-box]", ({ dataset }) => chooseBox(dataset.box ?? ""));
watchDice({
  canDrag: () => canHandleDice() && !hand.jokerMode,
  everyClickCounts: () => hand.jokerMode || early.acts().includes(toggleJoker),
  press: pressDie,
  drop: dropDie,
});
watchKeys({ press: (position) => pressDie(hand.inView()[position]), roll, joker: toggleJoker });
receive(turn);
