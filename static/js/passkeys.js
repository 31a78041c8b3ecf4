// Asks the device for a passkey, or for a new one, and posts its answer. allauth's webauthn-json does the encoding.
import { all, one } from "./dom.js";

const form = /** @type {HTMLFormElement} */ (one("form.passkey"));
const button = one("button", form);
let isAsking = false;

/** The challenge is fetched at the click, because the server remembers only the latest, and another tab may get one. */
async function askDevice() {
  const response = await fetch(form.action, { headers: { Accept: "application/json" } });
  // The player has logged in or out meanwhile, or a limit or an outage refuses them. The page then says which.
  if (response.redirected || !response.ok) return location.assign(response.url);
  const { creation_options: toCreate, request_options: toGet } = await response.json();
  const { webauthnJSON } = /** @type {any} */ (window);
  const answer = await (toCreate ? webauthnJSON.create(toCreate) : webauthnJSON.get(toGet));
  /** @type {HTMLInputElement} */ (one("[name=credential]", form)).value = JSON.stringify(answer);
  form.requestSubmit();
}

/** @param {string} [name] With none, every message is hidden. */
function showFailure(name) {
  const messages = all("[data-failure]", form);
  const shown = name && (messages.find((each) => each.dataset.failure === name) ?? messages[0]);
  for (const message of messages) message.hidden = message !== shown;
}

button.addEventListener("click", async (event) => {
  if (isAsking || event.detail > 1) return;
  isAsking = true;
  showFailure();
  await askDevice().catch((error) => showFailure(error.name));
  isAsking = false;
});

if ("PublicKeyCredential" in window) {
  form.hidden = false;
  document.querySelector("[data-without-passkeys]")?.remove();
}
