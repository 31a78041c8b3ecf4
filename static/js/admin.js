// What the moderators' pages run.
import { all } from "./dom.js";
import "./forms.js";
import "./history.js";

// The filters are collapsed, since they would fill a phone's screen. This runs after Django's script has restored them.
document.addEventListener("DOMContentLoaded", () => {
  if (!matchMedia("(max-width: 48rem)").matches) return;
  for (const filter of all("#changelist-filter details")) filter.removeAttribute("open");
});
