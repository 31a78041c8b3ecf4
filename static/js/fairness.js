// Deals a duel again from its seed, with nothing but the browser's own cryptography.
import { one, text } from "./dom.js";
import { isRecord, playThrough } from "./record.js";

const ROUNDS = 13;
const ROLLS = [1, 2, 3];
const LARGEST_FILE = 1_000_000;

/** @type {import("./record.js").DuelRecord | null} A file takes the place of the server's rolls. */
let record = null;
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
  report("rolls", ...(record ? judgeRecord(record, deals) : judgeThrows(deals)));
  draw(deals);
}

/**
 * @param {number[][][]} deals
 * @returns {[boolean, string]}
 */
function judgeThrows(deals) {
  const wrong = throws.filter(({ round, roll, faces }) =>
    faces.some((face, at) => face !== deals[round - 1][roll - 1][at]),
  ).length;
  return [!wrong, text(wrong ? "rolls_bad" : "rolls_good", { wrong, count: throws.length })];
}

/**
 * @param {import("./record.js").DuelRecord} duel
 * @param {number[][][]} deals
 * @returns {[boolean, string]}
 */
function judgeRecord({ seats, rules }, deals) {
  for (const [index, seat] of seats.entries()) {
    const { total, badMove } = playThrough(seat.moves, rules, deals);
    if (badMove) return [false, text("move_bad", { seat: index + 1, move: badMove })];
    if (total !== seat.total) return [false, text("total_bad", { seat: index + 1, given: seat.total, total })];
  }
  return [true, text("record_good", { first: seats[0].total, second: seats[1].total })];
}

/**
 * Unlike `File.text`, a reader honours a byte order mark.
 * @param {File} file
 * @returns {Promise<unknown>}
 */
async function parse(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return JSON.parse(String(reader.result));
}

/** @param {File} file */
async function open(file) {
  const found = file.size > LARGEST_FILE ? null : await parse(file).catch(() => null);
  record = isRecord(found) ? found : null;
  one("#file-error").textContent = record ? "" : text("not_a_record");
  one("#checked").hidden = !record;
  if (!record) return;
  [seedField.value, commitmentField.value] = [record.seed, record.commitment];
  await check();
  one("#rolls-verdict").scrollIntoView({ block: "center" });
}

// One check at a time, so that the last verdict is about the last input.
let checking = throws ? check() : Promise.resolve();
document.querySelector("#record")?.addEventListener("change", ({ target }) => {
  const file = /** @type {HTMLInputElement} */ (target).files?.[0];
  if (file) checking = checking.then(() => open(file));
});
for (const field of [seedField, commitmentField])
  field.addEventListener("input", () => (checking = checking.then(check)));
