// What five dice are worth in each box. A test compares it with the server's rules.

export const UPPER_BOXES = ["ones", "twos", "threes", "fours", "fives", "sixes"];

/** @param {number[]} dice */
export function scores(dice) {
  const sum = dice.reduce((total, face) => total + face);
  const counts = UPPER_BOXES.map((_, index) => dice.filter((face) => face === index + 1).length);
  const alike = Math.max(...counts);
  const faces = counts.map((count) => (count ? "x" : "-")).join("");
  return new Map([
    ...UPPER_BOXES.map((box, index) => /** @type {[string, number]} */ ([box, counts[index] * (index + 1)])),
    ["three_of_a_kind", alike >= 3 ? sum : 0],
    ["four_of_a_kind", alike >= 4 ? sum : 0],
    ["full_house", counts.includes(3) && counts.includes(2) ? 25 : 0],
    ["small_straight", faces.includes("xxxx") ? 30 : 0],
    ["large_straight", faces.includes("xxxxx") ? 40 : 0],
    ["yatzy", alike === 5 ? 50 : 0],
    ["chance", sum],
  ]);
}
