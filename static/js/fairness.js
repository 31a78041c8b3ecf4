// Deals a duel again from its seed, with nothing but the browser's own cryptography.
import { one, text } from "./dom.js";

const ROUNDS = 13;
const ROLLS = [1, 2, 3];

/** @type {{round: number, roll: number, faces: number[]}[]} */
const throws = JSON.parse(one("#throws").textContent);
const [seedField, commitmentField] = /** @type {HTMLInputElement[]} */ ([one("#seed"), one("#commitment")]);

/**
 * @param {CryptoKey} key
 * @param {number} round
 * @param {number} roll
 */
async function deal(key, round, roll) {
  const faces = [];
  for (let block = 0; faces.length < 5; block++) {
    const digest = await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(`${round}:${roll}:${block}`));
    faces.push(...[...new Uint8Array(digest)].filter((byte) => byte < 252).map((byte) => (byte % 6) + 1));
  }
  return faces.slice(0, 5);
}

/**
 * @param {string} subject
 * @param {boolean} good
 * @param {string} words
 */
function report(subject, good, words) {
  const verdict = one(`#${subject}-verdict`);
  verdict.hidden = !words;
  verdict.dataset.good = String(good);
  verdict.textContent = words;
}

/** @param {number[][][]} deals */
function draw(deals) {
  const body = /** @type {HTMLTableSectionElement} */ (one("#deals"));
  body.replaceChildren();
  deals.forEach((round, index) => {
    const row = body.insertRow();
    row.insertCell().textContent = String(index + 1);
    for (const faces of round) {
      const dice = faces.map((face) => `<span class="die" data-face="${face}"></span>`).join("");
      row.insertCell().innerHTML = `<span class="dice" role="img" aria-label="${faces.join(" ")}">${dice}</span>`;
    }
  });
}

async function check() {
  const hex = seedField.value.trim();
  if (!crypto.subtle || !/^[0-9a-f]{64}$/i.test(hex)) {
    report("commitment", false, text(crypto.subtle ? "not_a_seed" : "insecure"));
    report("rolls", false, "");
    return draw([]);
  }
  const seed = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", seed));
  const commitment = [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const matches = commitment === commitmentField.value.trim().toLowerCase();
  report("commitment", matches, text(matches ? "commitment_good" : "commitment_bad"));

  const key = await crypto.subtle.importKey("raw", seed, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const deals = await Promise.all(
    Array.from({ length: ROUNDS }, (_, index) => Promise.all(ROLLS.map((roll) => deal(key, index + 1, roll)))),
  );
  const wrong = throws.filter(({ round, roll, faces }) =>
    faces.some((face, at) => face !== deals[round - 1][roll - 1][at]),
  );
  report(
    "rolls",
    !wrong.length,
    text(wrong.length ? "rolls_bad" : "rolls_good", { wrong: wrong.length, count: throws.length }),
  );
  draw(deals);
}

// One check at a time, so that the last verdict is about the last input.
let checking = check();
for (const field of [seedField, commitmentField])
  field.addEventListener("input", () => (checking = checking.then(check)));
