// Two players on one device: the first player's page gives way to the curtain, and never shows their card again.
import { one } from "../dom.js";
import { on } from "../socket.js";
import { SIDE } from "./place.js";

const SHOW_FINISHED_CARD_FOR = 3000;

let hasLeftTheSeat = false;
let hasSentAForm = false;

/** @param {boolean} isVeiled */
function veil(isVeiled) {
  one("#table").classList.toggle("veiled", isVeiled);
}

/** The server decides what comes next. The card is veiled first, because a reload can be slow. */
function moveOn() {
  veil(true);
  location.reload();
}

on("seat_left", () => {
  hasLeftTheSeat = true;
  const isBeingRead = !document.hidden && document.querySelector("[data-step=hide_card]");
  // After giving up, the form's answer leads to the curtain by itself.
  if (isBeingRead || hasSentAForm) setTimeout(moveOn, SHOW_FINISHED_CARD_FOR);
  else moveOn();
});
addEventListener("submit", ({ defaultPrevented }) => (hasSentAForm ||= !defaultPrevented));

// A phone freezes a tab that is out of view, so the tab may miss the curtain. When it comes back, its card stays veiled
// until the server has answered a ping without saying that the seat was left.
if (SIDE === "host") {
  document.addEventListener("visibilitychange", () => document.hidden && veil(true));
  on("pong", () => hasLeftTheSeat || veil(document.hidden));
}
