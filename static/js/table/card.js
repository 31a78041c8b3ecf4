// Marks on the player's own column. The cells themselves come from the server.
import { all, one, text } from "../dom.js";

/** @param {string} box */
export function cellOf(box) {
  return one(`#own-${box}`);
}

/** @param {{armed: string, sent?: string, early: (string | undefined)[], isOutdated: boolean}} marks */
export function drawCard({ armed, sent, early, isOutdated }) {
  one("#card").classList.toggle("outdated", isOutdated);
  for (const cell of all("button[data-box]")) {
    const { box } = cell.dataset;
    cell.toggleAttribute("data-armed", box === armed);
    cell.toggleAttribute("data-sent", box === sent);
    cell.toggleAttribute("data-early", early.includes(box));
  }
}

/**
 * What is asked before a box is scored or struck.
 * @param {string} box
 * @param {boolean} isStrike
 */
export function question(box, isStrike) {
  const { dataset, textContent } = cellOf(box);
  return text(isStrike ? "strike" : "confirm", { box: dataset.name, points: textContent });
}
