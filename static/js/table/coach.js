// The coach's panel in practice: the grade of the last move, a hint, and taking back.
import { onClick, one, text } from "../dom.js";
import { swapIn } from "../fragments.js";
import { on } from "../socket.js";
import { toastError } from "../toasts.js";

const GIVE_UP_AFTER = 5000;
const TOO_MANY_REQUESTS = 429; // A response with this status is also a panel, which explains the limit.
const { panel, takeBack = "" } = document.getElementById("coach")?.dataset ?? {};
/** Requests run one at a time, so that an older response cannot arrive last. */
let queue = Promise.resolve();
/** @type {number | undefined} */
let moves;

/**
 * @param {string} address
 * @param {{showsErrors?: boolean, body?: FormData}} [options]
 */
function request(address, { showsErrors, body } = {}) {
  queue = queue.then(async () => {
    try {
      const signal = AbortSignal.timeout(GIVE_UP_AFTER);
      const answer = await fetch(address, { method: body ? "POST" : "GET", body, signal });
      if ((answer.ok && !answer.redirected) || answer.status === TOO_MANY_REQUESTS) swapIn(await answer.text());
      else if (showsErrors) toastError(text("failed"));
    } catch {
      if (showsErrors) toastError(text("unreachable"));
    }
  });
}

if (panel) {
  // A turn comes after each of the player's own moves, and on connecting.
  on("update", ({ turn }) => {
    if (!turn) return;
    moves = turn.moves;
    request(panel);
  });
  onClick("#ask-hint[aria-disabled=false]", () => request(`${panel}?hint`, { showsErrors: true }));
  onClick("#take-back[aria-disabled=false]", (_, { detail }) => {
    if (detail > 1) return; // a double click takes back one move
    const body = new FormData(/** @type {HTMLFormElement} */ (one("#post")));
    body.set("seen", String(moves));
    request(takeBack, { showsErrors: true, body });
  });
}
