const IGNORE_TAPS_FOR = 700;

/**
 * Ignores taps for a moment, because new buttons have appeared where the player may still be tapping.
 * @param {Element} area The styles say which of its buttons this covers.
 */
export function settle(area) {
  area.classList.add("settling");
  setTimeout(() => area.classList.remove("settling"), IGNORE_TAPS_FOR);
}
