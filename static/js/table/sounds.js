// Quiet sounds, made on the spot, so that there is nothing to download.
import { prefers } from "../preferences.js";

const VOLUME = 0.07;
/** Each note is its pitch in hertz, its start and its length in seconds. */
const TUNES = {
  roll: [
    [310, 0, 0.04],
    [240, 0.05, 0.04],
    [350, 0.09, 0.03],
    [205, 0.15, 0.05],
  ],
  keep: [[430, 0, 0.04]],
  score: [
    [587, 0, 0.08],
    [784, 0.07, 0.14],
  ],
  strike: [[196, 0, 0.16]],
  bonus: [
    [659, 0.1, 0.15],
    [831, 0.2, 0.15],
    [988, 0.3, 0.35],
  ],
  yatzy: [
    [523, 0.1, 0.12],
    [659, 0.19, 0.12],
    [784, 0.28, 0.12],
    [1047, 0.37, 0.12],
    [1319, 0.46, 0.45],
  ],
  win: [
    [392, 0.15, 0.14],
    [523, 0.29, 0.14],
    [659, 0.43, 0.14],
    [784, 0.57, 0.6],
    [523, 0.57, 0.6],
  ],
  end: [
    [440, 0.15, 0.2],
    [349, 0.35, 0.4],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof TUNES} tune */
export function sound(tune) {
  // Browsers allow sound only once the page has been touched.
  const { userActivation } = /** @type {any} */ (navigator); // Old browsers lack it.
  if (!prefers("sound") || userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [frequency, start, length] of TUNES[tune]) {
    const [note, gain] = [
      new OscillatorNode(audio, { type: "triangle", frequency }),
      new GainNode(audio, { gain: VOLUME }),
    ];
    const at = audio.currentTime + start;
    gain.gain.setValueAtTime(VOLUME, at).exponentialRampToValueAtTime(0.001, at + length);
    note.connect(gain).connect(audio.destination);
    note.start(at);
    note.stop(at + length);
  }
}
