// A menu closes on a choice, on a click elsewhere, and on Escape.
import { all, onClick, one } from "./dom.js";

onClick("body", (_, { target }) => {
  const pressed = /** @type {Element} */ (target);
  for (const menu of all("details.menu[open]"))
    if (!menu.contains(pressed) || pressed.closest("a, button")) menu.removeAttribute("open");
});

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of all("details.menu[open]")) {
    menu.removeAttribute("open");
    one("summary", menu).focus();
  }
});
