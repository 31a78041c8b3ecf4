// Logging in replaces the CSRF cookie, so a page that was made before holds a token that the server would refuse.
// Just before anything is sent, this brings the page's tokens up to date. Only the site's own pages can read the cookie.
import { all } from "./dom.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const SECRET_LENGTH = 32;

/**
 * Django's token is a mask, followed by the secret shifted by that mask. The mask stays, because the server recognises
 * a repeated form by its token.
 * @param {string} token
 * @param {string} secret
 */
function withSecret(token, secret) {
  const mask = token.slice(0, SECRET_LENGTH);
  const shift = (/** @type {string} */ letter, /** @type {number} */ place) =>
    LETTERS[(LETTERS.indexOf(letter) + LETTERS.indexOf(mask[place])) % LETTERS.length];
  return mask + [...secret].map(shift).join("");
}

function renewTokens() {
  const secret = document.cookie.match(/(?:^|; )csrftoken=([a-zA-Z0-9]{32})(?:;|$)/)?.[1];
  if (!secret) return;
  for (const field of /** @type {HTMLInputElement[]} */ (all("input[name=csrfmiddlewaretoken]"))) {
    const token = withSecret(field.value, secret);
    if (token === field.value) continue;
    field.value = token;
    // This lets the server refuse the form if another player has logged in meanwhile.
    const whose = { type: "hidden", name: "page_was_for", value: document.body.dataset.player };
    if (!field.form?.elements.namedItem(whose.name)) field.after(Object.assign(document.createElement("input"), whose));
  }
}

// These run before the handlers of htmx and of the scripts that post with `fetch`.
for (const type of ["click", "submit"]) addEventListener(type, renewTokens, true);
renewTokens();
