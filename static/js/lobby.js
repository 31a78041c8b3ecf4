// When a challenge or a duel arrives at the top of the lobby, a tap that was meant for a table must not answer it.
import { all } from "./dom.js";
import { settle } from "./settling.js";

const lobby = document.querySelector(".lobby");
const rowsOnTop = () =>
  all("#waiting-for-me > ul > li").map((row) => row.querySelector("[formaction]")?.getAttribute("formaction"));

if (lobby) {
  let before = JSON.stringify(rowsOnTop());
  document.body.addEventListener("duelo:changed:waiting-for-me", () => {
    const now = JSON.stringify(rowsOnTop());
    if (now !== before) settle(lobby);
    before = now;
  });
}
