// The fairness page: it checks the rolls that the server reports for a duel, or the records in a file.
import { dealFrom } from "./deals.js";
import { one, text } from "./dom.js";
import { isRecord, playThrough } from "./record.js";
import { CutShort, duelsIn, isWithoutRecord } from "./record_files.js";

const MOST_FAULTS_LISTED = 20;
const MILLISECONDS_BETWEEN_PAUSES = 30;

/** @type {import("./record.js").DuelRecord | null} A file takes the place of the server's rolls. */
let record = null;
/** @type {File | undefined} Choosing another file stops the check of this one. */
let chosen;
/** @type {{round: number, roll: number, faces: number[]}[]} */
const throws = JSON.parse(one("#throws").textContent);
const [seedField, commitmentField] = /** @type {HTMLInputElement[]} */ ([one("#seed"), one("#commitment")]);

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
  const dealt = crypto.subtle && (await dealFrom(seedField.value, commitmentField.value));
  if (!dealt) {
    report("commitment", false, text(crypto.subtle ? "not_a_seed" : "insecure"));
    report("rolls", false, "");
    return draw([]);
  }
  const { matches, deals } = dealt;
  report("commitment", matches, text(matches ? "commitment_good" : "commitment_bad"));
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
 * Returns what is wrong with a duel from a file, if anything.
 * @param {unknown} duel
 */
async function faultOf(duel) {
  if (!isRecord(duel)) return text("unreadable");
  const dealt = await dealFrom(duel.seed, duel.commitment);
  if (!dealt?.matches) return text(dealt ? "commitment_bad" : "not_a_seed");
  const [good, words] = judgeRecord(duel, dealt.deals);
  return good ? "" : words;
}

/** @param {File} file */
async function checkEach(file) {
  const faults = /** @type {string[]} */ ([]);
  const found = { first: /** @type {unknown} */ (null), duels: 0, withoutRecord: 0, faults, isCutShort: false };
  let pausedAt = performance.now();
  try {
    for await (const duel of duelsIn(file)) {
      if (file !== chosen) break;
      if (++found.duels === 1) found.first = duel;
      const id = /** @type {any} */ (duel)?.id;
      const name = typeof id === "string" ? `${found.duels} (${id.slice(0, 40)})` : found.duels;
      const fault = isWithoutRecord(duel) ? "" : await faultOf(duel);
      if (isWithoutRecord(duel)) found.withoutRecord++;
      if (fault) faults.push(text("fault", { duel: name, fault }));
      if (performance.now() - pausedAt < MILLISECONDS_BETWEEN_PAUSES) continue;
      one("#progress").textContent = text("checking", { count: found.duels });
      // A tab in the background has nothing to draw, and its timers would make each pause last a second.
      if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
      pausedAt = performance.now();
    }
  } catch (error) {
    // A browser throws a DOMException for a file that was changed or removed while it was being read.
    if (!(error instanceof CutShort || error instanceof DOMException)) throw error;
    found.isCutShort = true;
  }
  return found;
}

/** @param {Awaited<ReturnType<typeof checkEach>>} found */
function summarise({ duels, withoutRecord, faults, isCutShort }) {
  const count = duels - withoutRecord;
  const notes = [!count && !isCutShort && text("nothing_to_check")];
  notes.push(withoutRecord > 0 && text("without_record", { count: withoutRecord }));
  const verdict = count ? text("many_checked", { good: count - faults.length, count }) : "";
  report("many", !faults.length && !isCutShort, verdict);
  report("end", false, isCutShort ? text("cut_short") : "");
  one("#without-record").textContent = notes.filter(Boolean).join(" ");
  const listed = faults.slice(0, MOST_FAULTS_LISTED);
  if (faults.length > listed.length) listed.push(text("more_faults", { count: faults.length - listed.length }));
  one("#faults").append(...listed.map((words) => Object.assign(document.createElement("li"), { textContent: words })));
}

/**
 * A single record is shown with its dice, and several get a summary.
 * @param {File} file
 */
async function open(file) {
  for (const id of ["file-error", "without-record", "faults"]) one(`#${id}`).replaceChildren();
  for (const subject of ["many", "end"]) report(subject, false, "");
  one("#checked").hidden = true;
  if (!crypto.subtle) return refuse("insecure");
  one("#many").hidden = false;
  one("#progress").textContent = text("checking", { count: 0 });
  const found = await checkEach(file);
  if (file !== chosen) return;
  one("#progress").replaceChildren();
  if (found.duels !== 1 || found.withoutRecord || found.isCutShort) {
    summarise(found);
    return one("#many").scrollIntoView({ block: "nearest" });
  }
  if (!isRecord(found.first)) return refuse("not_a_record");
  record = found.first;
  [seedField.value, commitmentField.value] = [record.seed, record.commitment];
  await check();
  [one("#many").hidden, one("#checked").hidden] = [true, false];
  one("#rolls-verdict").scrollIntoView({ block: "center" });
}

/** @param {string} why The name of a text. */
function refuse(why) {
  one("#many").hidden = true;
  one("#file-error").textContent = text(why);
}

// Checks run one at a time, so that the last verdict is about the last input.
let checking = throws ? check() : Promise.resolve();
document.querySelector("#record")?.addEventListener("change", ({ target }) => {
  const file = /** @type {HTMLInputElement} */ (target).files?.[0];
  if (!file) return;
  chosen = file;
  checking = checking.then(() => open(file));
});
for (const field of [seedField, commitmentField])
  field.addEventListener("input", () => (checking = checking.then(check)));
