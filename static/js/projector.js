// Nobody scrolls a projector, so a long list turns its own pages.
import "./site.js";
import { all } from "./dom.js";

const SECONDS_A_PAGE = 8;
const OVERLAP = 0.1; // Pages overlap, so that a row which was cut off shows whole on the next one.

/** @param {HTMLElement} list */
function turnPage(list) {
  if (list.matches(":focus-within")) return;
  const isAtTheEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
  list.scrollTop = isAtTheEnd ? 0 : list.scrollTop + list.clientHeight * (1 - OVERLAP);
}

setInterval(() => all(".paged").forEach(turnPage), SECONDS_A_PAGE * 1000);
