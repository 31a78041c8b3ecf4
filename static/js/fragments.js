// Swaps the server's fragments into the page, each in place of the element with its id.
import { announce } from "./announcer.js";
import { all } from "./dom.js";

/** Each fragment as the server last sent it, before scripts and htmx added to it. */
const sent = new Map(all("body [id]").map((element) => [element.id, element.outerHTML]));
/** @type {Map<string, Element>} */
const heldBack = new Map();
/** @type {Node | null} */
let pressed = null;

/** @param {string} html */
export function swapIn(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const fragment of [...template.content.children]) swap(fragment);
  document.dispatchEvent(new Event("duelo:swapped"));
}

/** @param {Element} fragment */
function swap(fragment) {
  const current = document.getElementById(fragment.id);
  heldBack.delete(fragment.id);
  if (!current || sent.get(fragment.id) === fragment.outerHTML) return;
  // Replacing a button between press and release would swallow the click.
  if (current.contains(pressed)) return void heldBack.set(fragment.id, fragment);
  sent.set(fragment.id, fragment.outerHTML);
  const news = spoken(fragment);
  if (news && news !== spoken(current)) {
    if (getComputedStyle(current).visibility !== "hidden") announce(news);
    fragment.classList.add("fresh");
  }
  for (const { id } of all("details[id][open]", current)) fragment.querySelector(`#${id}`)?.setAttribute("open", "");
  const focused = current.contains(document.activeElement) && document.activeElement?.id;
  current.replaceWith(fragment);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  Reflect.get(window, "htmx")?.process(fragment); // If htmx loads later, it finds the fragment by itself.
  document.body.dispatchEvent(new Event(`duelo:changed:${fragment.id}`));
}

/** @param {Element} fragment */
function spoken(fragment) {
  const part = fragment.matches("[data-announce]") ? fragment : fragment.querySelector("[data-announce]");
  return part && (part.getAttribute("data-announce") || part.ariaLabel || part.textContent).replace(/\s+/g, " ").trim();
}

function release() {
  setTimeout(() => {
    pressed = null;
    if (heldBack.size) swapIn([...heldBack.values()].map((fragment) => fragment.outerHTML).join(""));
  });
}

addEventListener("pointerdown", ({ target }) => (pressed = target instanceof Node ? target : null), true);
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, release);
