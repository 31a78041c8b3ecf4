// Steps through a duel. The page brings every step's fragments, so nothing waits for the server.
import "./site.js";
import { all, onClick, one } from "./dom.js";
import { swapIn } from "./fragments.js";

/** @type {{fragments: string[], scenes: number[][], rounds: number[], rolls: (number | null)[], start: number}} */
const { fragments, scenes, rounds, rolls, start } = JSON.parse(one("#script").textContent);
const DOUBLE_CLICK = 500; // milliseconds
let step = start;

/** @type {Record<string, () => number>} */
const targets = {
  first: () => 0,
  back: () => step - 1,
  forward: () => step + 1,
  last: () => scenes.length - 1,
  earlier: () => rounds.indexOf(rounds[step - 1]),
  later: () => rounds.lastIndexOf(rounds[step]) + 1,
};
/** @type {Record<string, string>} */
const keys = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  PageUp: "earlier",
  PageDown: "later",
};

/** @param {number} wanted */
function goTo(wanted) {
  const shown = scenes[step];
  step = Math.min(Math.max(wanted, 0), scenes.length - 1);
  swapIn(
    scenes[step]
      .filter((each) => !shown.includes(each))
      .map((each) => fragments[each])
      .join(""),
  );
  const query = new URLSearchParams(location.search);
  if (String(rounds[step]) !== query.get("round")) {
    query.set("round", String(rounds[step]));
    history.replaceState(null, "", `?${query}`);
  }
  markRound();
}

function markRound() {
  const isCurrent = (/** @type {HTMLElement} */ { dataset }) => Number(dataset.round) === rounds[step];
  for (const link of all(".rounds a")) link.ariaCurrent = String(isCurrent(link));
  for (const part of all(".chart [data-round]")) part.classList.toggle("current", isCurrent(part));
}

onClick("[data-go]", (button) => goTo(targets[button.dataset.go ?? ""]()));
onClick("[data-open=retry]", () => {
  const content = one("#retry-content");
  content.replaceChildren();
  content.inert = true; // The second half of a double click would otherwise make a move in the dialog.
  setTimeout(() => (content.inert = false), DOUBLE_CLICK);
});
addEventListener("htmx:afterRequest", (event) => {
  const { elt, successful } = /** @type {CustomEvent} */ (event).detail;
  if (elt.matches("[data-open=retry]") && !successful) /** @type {HTMLDialogElement} */ (one("#retry")).close();
});
onClick("[data-round]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { dataset } = link;
  const isOnTheBoard = link.closest("#stage");
  const roll = dataset.roll === undefined ? 1 : Number(dataset.roll) || null; // An empty roll is the round's scoring.
  goTo(rounds.findIndex((round, place) => round === Number(dataset.round) && rolls[place] === roll));
  // On a phone the board is far below the chart. Beside it, the board is already in view.
  if (getComputedStyle(one("#stage")).position === "static" && !isOnTheBoard) one("#stage").scrollIntoView();
});
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  goTo(targets[keys[event.key]]());
});
markRound();
