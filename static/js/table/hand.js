// The five dice as the player has arranged them. None of this reaches the server until a roll or a score.
import { scores } from "../scoring.js";
import { inTab } from "../storage.js";
import { PLACE } from "./place.js";

/**
 * @typedef {object} Turn What the server says about the player's own card.
 * @property {boolean} playing
 * @property {number} moves
 * @property {string} last
 * @property {number[]} dice
 * @property {boolean[]} kept
 * @property {number} rollsLeft
 * @property {number} jokersLeft
 */

const PLACES = [0, 1, 2, 3, 4];
const STORAGE_KEY = `hand:${PLACE}`;

export class Hand {
  moves = -1;
  /** Zero is a die that has not been rolled. */
  faces = PLACES.map(() => 0);
  /** @type {(number | null)[]} The square that each die is kept on. */
  slots = PLACES.map(() => null);
  /** @type {number[] | null} The dice that are in the air. */
  rolling = null;
  jokerMode = false;
  /** @type {{place: number, face: number} | null} */
  turned = null;
  /** Where each die came to rest: how far down the felt, from 0 to 1, and its tilt, from -1 to 1. */
  rests = PLACES.map(() => [1, 0]);

  /**
   * Restores the arrangement after a reload.
   * @param {boolean} isRolling Whether a roll is still on its way.
   */
  static restore(isRolling) {
    return Object.assign(new Hand(), JSON.parse(inTab.get(STORAGE_KEY) ?? "{}"), isRolling ? {} : { rolling: null });
  }

  save() {
    inTab.set(STORAGE_KEY, JSON.stringify(this));
  }

  /** @param {number} place */
  faceOf(place) {
    return this.turned?.place === place ? this.turned.face : this.faces[place];
  }

  keptFaces() {
    return this.faces.filter((_, place) => this.slots[place] !== null);
  }

  /** The dice's places, in the order in which they appear from left to right. */
  inView() {
    const position = (/** @type {number} */ place) => this.slots[place] ?? place - 0.5;
    return [...PLACES].sort((a, b) => position(a) - position(b));
  }

  /** What the dice on screen are worth in each box. */
  offers() {
    return this.faces[0] && !this.rolling ? scores(PLACES.map((place) => this.faceOf(place))) : new Map();
  }

  /**
   * What scoring a box gives, and the move in the notation. A joker is played only if it adds points.
   * @param {string} box
   */
  scoring(box) {
    const [plain, shown] = [scores(this.faces).get(box) ?? 0, this.offers().get(box) ?? 0];
    if (!this.turned || shown <= plain) return { move: `score ${box}`, points: plain, sparesJoker: !!this.turned };
    const move = `score ${box} joker ${this.faces[this.turned.place]} ${this.turned.face}`;
    return { move, points: shown, sparesJoker: false };
  }

  /**
   * Keeps a die on the free square nearest to `slot`.
   * @param {number} place
   */
  keep(place, slot = place) {
    this.slots[place] = null;
    const free = PLACES.filter((each) => !this.slots.includes(each));
    this.slots[place] = free.sort((a, b) => Math.abs(a - slot) - Math.abs(b - slot))[0];
  }

  /** @param {number} place */
  release(place) {
    this.slots[place] = null;
  }

  /** @param {number} place */
  turn(place) {
    const face = (this.faceOf(place) % 6) + 1;
    this.turned = face === this.faces[place] ? null : { place, face };
  }

  toggleJokerMode() {
    this.jokerMode = !this.jokerMode;
    this.turned = null;
  }

  throwFreeDice() {
    this.rolling = PLACES.filter((place) => this.slots[place] === null);
  }

  clear() {
    Object.assign(this, new Hand(), { moves: this.moves });
  }

  /**
   * Takes the server's dice, and returns the places of those that were just rolled.
   * @param {Turn} turn
   */
  receive({ moves, dice, kept }) {
    if (moves === this.moves && String([...dice].sort()) === String(this.faces.filter(Boolean).sort())) return [];
    const { rolling, faces } = this;
    this.moves = moves;
    const stayed = faces.filter((_, place) => !rolling?.includes(place)).sort();
    // The server knows which faces were kept, but not which of two like dice.
    if (rolling && dice.length && String(stayed) === String(dice.filter((_, place) => kept[place]).sort())) {
      dice.filter((_, place) => !kept[place]).forEach((face, index) => (faces[rolling[index]] = face));
      this.rolling = null;
      return this.scatter(rolling);
    }
    this.clear();
    if (!dice.length) return [];
    this.faces = [...dice];
    this.slots = PLACES.map((place) => (kept[place] ? place : null));
    return this.scatter(PLACES.filter((place) => !kept[place]));
  }

  /** @param {number[]} places */
  scatter(places) {
    for (const place of places) this.rests[place] = [Math.random(), Math.random() * 2 - 1];
    return places;
  }
}
