// Closes the notice that an offered seat was taken. The mark goes on its holder, because htmx replaces the notice itself.
import { onClick, one } from "../dom.js";

onClick(".close-notice", () => {
  one(".invitation-slot").classList.add("notice-closed");
  one("#ask-menu").focus({ preventScroll: true });
});
