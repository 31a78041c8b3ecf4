import { one } from "../dom.js";

const IGNORE_TAPS_FOR = 700;

/** Ignores taps for a moment, because new buttons have appeared where the player may still be tapping. */
export function settle() {
  one("#table").classList.add("settling");
  setTimeout(() => one("#table").classList.remove("settling"), IGNORE_TAPS_FOR);
}
