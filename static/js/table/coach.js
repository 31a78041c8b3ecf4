// The coach's panel in practice: the grade of the last move, a hint, and taking back.
import { onClick, one, text } from "../dom.js";
import { swapIn } from "../fragments.js";
import { on } from "../socket.js";
import { toastError } from "../toasts.js";

const GIVE_UP_AFTER = 5000;
const TOO_MANY_REQUESTS = 429; // This answer is a panel too, which says so.
const { panel, takeBack = "" } = document.getElementById("coach")?.dataset ?? {};
/** One at a time, so that an older answer cannot come last. */
let asking = Promise.resolve();
/** @type {number | undefined} */
let moves;

/**
 * @param {string} address
 * @param {{isPress?: boolean, body?: FormData}} [options]
 */
function ask(address, { isPress, body } = {}) {
  asking = asking.then(async () => {
    try {
      const signal = AbortSignal.timeout(GIVE_UP_AFTER);
      const answer = await fetch(address, { method: body ? "POST" : "GET", body, signal });
      if ((answer.ok && !answer.redirected) || answer.status === TOO_MANY_REQUESTS) swapIn(await answer.text());
      else if (isPress) toastError(text("failed"));
    } catch {
      if (isPress) toastError(text("unreachable"));
    }
  });
}

if (panel) {
  // A turn comes after each of the player's own moves, and on connecting.
  on("update", ({ turn }) => {
    if (!turn) return;
    moves = turn.moves;
    ask(panel);
  });
  onClick("#ask-hint[aria-disabled=false]", () => ask(`${panel}?hint`, { isPress: true }));
  onClick("#take-back[aria-disabled=false]", (_, { detail }) => {
    if (detail > 1) return; // a double click takes back one move
    const body = new FormData(/** @type {HTMLFormElement} */ (one("#post")));
    body.set("seen", String(moves));
    ask(takeBack, { isPress: true, body });
  });
}
