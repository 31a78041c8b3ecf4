import { one } from "../dom.js";

const DEAF_FOR = 700;

/** The finger that moved may still be tapping, where there are other buttons now. */
export function settle() {
  one("#table").classList.add("settling");
  setTimeout(() => one("#table").classList.remove("settling"), DEAF_FOR);
}
