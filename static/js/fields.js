// A password that can be shown, and a name that is checked while it is typed.
import { all, onClick } from "./dom.js";

const fieldOf = (/** @type {string | null | undefined} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id ?? ""));

/** @param {HTMLElement} button */
function toggle(button) {
  const field = fieldOf(button.getAttribute("aria-controls"));
  const isShown = field.type === "password";
  // A browser saves a text field with the page's history entry, unless its autocomplete is off.
  field.dataset.autocomplete ??= field.autocomplete;
  if (isShown) field.autocomplete = "off";
  field.type = isShown ? "text" : "password";
  if (!isShown) field.setAttribute("autocomplete", field.dataset.autocomplete);
  Object.assign(field, { spellcheck: false, autocapitalize: "none" });
  [button.textContent, button.dataset.other] = [button.dataset.other ?? "", button.textContent];
}

onClick("[data-reveal]", toggle);
// A shown password is hidden before it is sent. Otherwise the browser would add it to its autofill suggestions.
addEventListener("submit", () => {
  for (const button of all("[data-reveal]"))
    if (fieldOf(button.getAttribute("aria-controls")).type === "text") toggle(button);
});

onClick("[data-fill]", (button) => {
  const field = fieldOf(button.dataset.fill);
  field.value = button.getAttribute("value") ?? "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (!("quietly" in button.dataset)) field.focus(); // Focusing brings up a phone's keyboard.
});

// A form with a name that would be refused is not sent, so that the player need not type the password again.
const check = document.getElementById("name-check");
if (check) {
  const name = fieldOf("id_username");
  const validate = () => {
    const [error] = all(".error", check).filter(({ dataset }) => dataset.for === name.value.trim());
    name.setCustomValidity(error?.textContent ?? "");
    name.ariaInvalid = error ? "true" : null;
  };
  name.addEventListener("input", validate);
  name.addEventListener("invalid", (event) => {
    const [suggestion] = all("[data-fill]", check);
    if (!(suggestion && name.validity.customError)) return;
    event.preventDefault(); // The browser's validation bubble would cover the suggestion.
    suggestion.focus();
  });
  check.addEventListener("htmx:afterSwap", validate);
}
