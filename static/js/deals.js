// Deals a duel's dice from its seed, with nothing but the browser's own cryptography.

const ROUNDS = 13;
const ROLLS = [1, 2, 3];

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
 * Whether the seed matches the commitment, and the faces by round and roll. It is null for a text that is no seed.
 * @param {string} seedText
 * @param {string} commitment
 */
export async function dealFrom(seedText, commitment) {
  const hex = seedText.trim();
  if (!/^[0-9a-f]{64}$/i.test(hex)) return null;
  const seed = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", seed));
  const ownCommitment = [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const key = await crypto.subtle.importKey("raw", seed, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const deals = await Promise.all(
    Array.from({ length: ROUNDS }, (_, index) => Promise.all(ROLLS.map((roll) => deal(key, index + 1, roll)))),
  );
  return { matches: ownCommitment === commitment.trim().toLowerCase(), deals };
}
