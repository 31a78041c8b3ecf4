// What the moderators' pages run.
import { all } from "./dom.js";
import "./forms.js";
import "./history.js";

// Open, the filters would fill a phone's first screen. This comes after Django's own script has restored them.
document.addEventListener("DOMContentLoaded", () => {
  if (!matchMedia("(max-width: 48rem)").matches) return;
  for (const filter of all("#changelist-filter details")) filter.removeAttribute("open");
});
