// What a position in training runs: the table's own turn, and a step to the next position once it is graded.
import "./site.js";
import "./table/turn.js";
import { one } from "./dom.js";
import { settle } from "./table/settling.js";
import { sound } from "./table/sounds.js";

document.body.addEventListener("duelo:changed:verdict", () => {
  if (one("#verdict").dataset.grade === "best") sound("bonus");
  settle();
  one("#next-position").focus({ preventScroll: true });
});
