// What a position in training runs: the table's own turn, and a step to the next position once it is graded.
import "./site.js";
import "./table/turn.js";
import { onClick, one } from "./dom.js";
import { settle } from "./settling.js";
import { sound } from "./table/sounds.js";

document.body.addEventListener("duelo:changed:verdict", () => {
  const { grade, bestBox } = one("#verdict").dataset;
  if (grade === "best") sound("bonus");
  if (bestBox) one(`#own-${bestBox}`).classList.add("best");
  // Reloading, or coming back from the next position, then shows this verdict again.
  const address = new URL(one("#next-position").getAttribute("href") ?? "", location.href);
  address.searchParams.set("answered", one("#table").dataset.puzzle ?? "");
  history.replaceState(null, "", address);
  settle(one("#table"));
  one("#next-position").focus({ preventScroll: true });
  // On a short screen the heading scrolls away, so that the verdict's last lines stay in view.
  requestAnimationFrame(() => scrollTo(0, document.documentElement.scrollHeight));
});

// Reloading then shows the same period.
onClick(".periods a", (link) => history.replaceState(null, "", link.getAttribute("href")));
