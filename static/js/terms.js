// The forms for a new table or a challenge: the fields that apply, the default clock, the presets and the summary.
import { all, onClick, one } from "./dom.js";

/**
 * @param {HTMLElement} form
 * @param {string} term such as "jokers=0"
 */
function inputFor(form, term) {
  const [name, value] = term.split("=");
  const inputs = /** @type {HTMLInputElement[]} */ (all(`[name=${name}]`, form));
  return inputs.find((input) => input.value === value);
}

/**
 * @param {HTMLElement} form
 * @param {string} terms such as "bonus_from=63&jokers=0"
 */
const areChosen = (form, terms) => terms.split("&").every((term) => inputFor(form, term)?.checked);

/**
 * @param {HTMLElement} form
 * @param {string} terms
 */
function choose(form, terms) {
  for (const input of terms.split("&").map((term) => inputFor(form, term))) if (input) input.checked = true;
}

/** @param {HTMLElement} form */
function update(form) {
  for (const part of all("[data-against]", form)) {
    const applies = areChosen(form, `against=${part.dataset.against}`);
    // A disabled field is neither sent nor checked, so a hidden one cannot hold the form up.
    for (const input of /** @type {HTMLInputElement[]} */ (all("input", part))) input.disabled = !applies;
    const clock = part.querySelector("[data-clock]")?.getAttribute("data-clock") || part.dataset.defaultClock;
    if (applies && clock && !("hasChosenClock" in form.dataset)) choose(form, `clock=${clock}`);
  }
  for (const words of all("[data-if]", form)) words.hidden = !areChosen(form, words.dataset.if ?? "");
  for (const preset of all("[data-preset]", form))
    preset.setAttribute("aria-pressed", String(areChosen(form, preset.dataset.preset ?? "")));
}

for (const form of all(".terms-form")) {
  form.addEventListener("click", ({ target, detail }) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.name === "clock") form.dataset.hasChosenClock = "";
    // The arrow keys also click a radio button, with a `detail` of 0. They must be able to move on to the next one.
    if (target.value === "player" && detail) {
      update(form);
      one("[name=opponent]", form).focus();
    }
  });
  for (const type of ["change", "htmx:afterSwap"]) form.addEventListener(type, () => update(form));
  addEventListener("pageshow", () => update(form)); // By then the browser has put back what was chosen before Back.
  update(form);
}

onClick("[data-preset]", (button) => {
  const form = /** @type {HTMLElement} */ (button.closest("form"));
  choose(form, button.dataset.preset ?? "");
  update(form);
});
