// Choices that belong to this device. A checkbox with data-preference is remembered in the browser.
import { all, one } from "./dom.js";
import { keepCookie, onDevice } from "./storage.js";

const boxes = /** @type {HTMLInputElement[]} */ (all("input[data-preference]"));

/** @param {string} name */
export function prefers(name) {
  const stored = onDevice.get(name);
  return stored ? stored === "true" : boxes.some((box) => box.dataset.preference === name && box.defaultChecked);
}

function tickBoxes() {
  for (const box of boxes) box.checked = prefers(box.dataset.preference ?? "");
}

for (const box of boxes) {
  box.addEventListener("change", () => {
    onDevice.set(box.dataset.preference ?? "", String(box.checked));
    tickBoxes();
  });
}
addEventListener("storage", tickBoxes);
tickBoxes();

// The theme is kept in a cookie, so that the server renders the next page in the right colours.
for (const choice of /** @type {HTMLInputElement[]} */ (all("input[name=theme]"))) {
  choice.checked = choice.value === document.documentElement.dataset.theme;
  choice.addEventListener("change", () => {
    document.documentElement.dataset.theme = choice.value;
    onDevice.set("theme", choice.value); // The Django admin reads the theme from there.
    keepCookie(`theme=${choice.value}`);
  });
}

// So is the size of the text, or each page would jump once this script had run.
const largeText = /** @type {HTMLInputElement} */ (one("input[name=large_text]"));
largeText.checked = document.documentElement.dataset.textSize === "large";
largeText.addEventListener("change", () => {
  document.documentElement.dataset.textSize = largeText.checked ? "large" : "normal";
  keepCookie(`text_size=${document.documentElement.dataset.textSize}`);
});

const zone = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
// A page that was made for another zone may show another date.
if (!document.cookie.split("; ").includes(zone))
  addEventListener("load", () => document.body.dispatchEvent(new Event("duelo:new_day")));
keepCookie(zone);
