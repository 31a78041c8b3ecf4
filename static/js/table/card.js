// Draws the player's open boxes. Their points are worked out here, so that they match the dice on screen even offline.
import { all, one, text } from "../dom.js";

/** @param {string} box */
export function cellOf(box) {
  return one(`#own-${box}`);
}

/**
 * @param {object} marks
 * @param {Map<string, number>} marks.offers
 * @param {string} marks.armed
 * @param {import("./outbox.js").Scoring} [marks.sent]
 * @param {(string | undefined)[]} marks.early
 */
export function drawCard({ offers, armed, sent, early }) {
  for (const cell of all("button[data-box]")) {
    const { box = "" } = cell.dataset;
    cell.toggleAttribute("data-armed", box === armed);
    cell.toggleAttribute("data-sent", box === sent?.box);
    cell.toggleAttribute("data-early", early.includes(box));
    if (!cell.ariaDisabled) drawOffer(cell, box === sent?.box ? sent.points : offers.get(box));
  }
}

/**
 * @param {HTMLElement} cell
 * @param {number} [points]
 */
function drawOffer(cell, points) {
  const shown = points ? String(points) : "";
  if (cell.textContent === shown) return;
  cell.textContent = shown;
  cell.dataset.state = points ? "offer" : "open";
  cell.ariaLabel = `${cell.dataset.name}: ${points ? text("offer", { points }) : text("open")}`;
}

/**
 * The question that asks the player to confirm a score or a strike.
 * @param {string} box
 * @param {number} points
 */
export function question(box, points) {
  return text(["strike", "confirm_one"][points] ?? "confirm", { box: cellOf(box).dataset.name, points });
}

/** @param {import("./outbox.js").Scoring} scoring */
export function isOnTheCard({ box, points }) {
  const { dataset, textContent } = cellOf(box);
  return points ? dataset.state === "scored" && textContent === String(points) : dataset.state === "struck";
}
