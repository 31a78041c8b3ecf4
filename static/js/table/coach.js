// The coach's panel in practice. htmx loads it, and this adds what htmx does not.
import { announce } from "../announcer.js";
import { one } from "../dom.js";

const panel = document.getElementById("coach");
let said = "";

panel?.addEventListener("htmx:afterSwap", () => {
  const words = one("#grade").textContent.replace(/\s+/g, " ").trim();
  if (words !== said) announce(words);
  said = words;
});

// A quick answer puts a new button under the second click, which would take back a second move.
panel?.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1) event.stopPropagation();
  },
  true,
);
