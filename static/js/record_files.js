// Finds the records in a file: one record, one record a line, or the list "duels" in all of a player's data.
// It reads a piece at a time, so that a file of any size neither fills the memory nor freezes the page.

const PIECE = 256 * 1024;
const LONGEST_RECORD = 1_000_000;
const LINE_END = /[\r\n]/;
const KEY_OF_A_DOWNLOAD = /"account"\s*:\s*\{|"duels"\s*:\s*\[/;

/** The file ends before its data does. */
export class CutShort extends Error {}

/**
 * Whether this is only one player's moves, as their data has them for a duel whose seed is not revealed.
 * @param {any} value
 */
export function isWithoutRecord(value) {
  return Boolean(value?.id && value.status && value.moves && !value.seed && !value.seats);
}

/**
 * Each duel in the file, or null for one that is not JSON.
 * @param {File} file
 * @returns {AsyncGenerator<unknown>}
 */
export async function* duelsIn(file) {
  const encoding = await encodingOf(file);
  const opening = new TextDecoder(encoding).decode(await file.slice(0, 2 * LONGEST_RECORD).arrayBuffer());
  if (opening.split(LINE_END).some(isWhole)) yield* byLine(piecesOf(file, encoding));
  else if (KEY_OF_A_DOWNLOAD.test(opening)) yield* fromDownload(piecesOf(file, encoding));
  else if (opening.trim()) yield file.size > 2 * LONGEST_RECORD ? null : parse(opening);
}

/**
 * Windows saves UTF-16 with a byte order mark. Names play no part in the check, so all else can be read as UTF-8.
 * @param {File} file
 */
async function encodingOf(file) {
  const mark = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  return { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
}

/**
 * @param {File} file
 * @param {string} encoding
 */
async function* piecesOf(file, encoding) {
  const decoder = new TextDecoder(encoding);
  for (let start = 0; start < file.size; start += PIECE)
    yield decoder.decode(await file.slice(start, start + PIECE).arrayBuffer(), { stream: true });
}

/** @param {string} text */
function parse(text) {
  try {
    return text.length > LONGEST_RECORD ? null : JSON.parse(text);
  } catch {
    return null;
  }
}

/** @param {string} line */
function isWhole(line) {
  const value = line.includes('"moves"') && line.trimEnd().endsWith("}") && parse(line);
  return Boolean(value?.seats) || isWithoutRecord(value);
}

/** @param {AsyncIterable<string>} pieces */
async function* byLine(pieces) {
  let unfinished = "";
  for await (const piece of pieces) {
    const lines = (unfinished + piece).split(LINE_END);
    unfinished = (lines.pop() ?? "").slice(0, LONGEST_RECORD + 1);
    for (const line of lines) if (line.trim()) yield parse(line);
  }
  if (unfinished.trim()) yield parse(unfinished);
}

/**
 * Follows the quotes and brackets, to find where each duel begins and ends however the file is laid out.
 * @param {AsyncIterable<string>} pieces
 */
async function* fromDownload(pieces) {
  let [depth, isInString, isEscaped, isInList, hasTheList] = [0, false, false, false, false];
  let [key, item] = ["", ""];
  for await (const piece of pieces) {
    for (const letter of piece) {
      if (isInString) {
        isInString = isEscaped || letter !== '"';
        isEscaped = !isEscaped && letter === "\\";
        if (isInString && depth === 1 && key.length < 10) key += letter;
      } else if (letter === '"') {
        [isInString, key] = [true, ""];
      } else if (depth === 1 && key === "duels" && letter === "[") {
        [depth, isInList, hasTheList] = [2, true, true];
        continue;
      } else if (isInList && depth === 2 && (letter === "," || letter === "]")) {
        if (item.trim()) yield parse(item);
        item = "";
        if (letter === "]") [depth, isInList] = [1, false];
        continue;
      } else if (letter === "[" || letter === "{") depth++;
      else if (letter === "]" || letter === "}") depth--;
      if (isInList && item.length <= LONGEST_RECORD) item += letter;
    }
  }
  if (depth) throw new CutShort();
  if (!hasTheList) yield null;
}
