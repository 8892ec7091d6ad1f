// The key that makes each move.

/** @import { Notation } from "./notation.js" */

const ARROWS = [
  { key: "ArrowUp", sign: "↑", words: ["up", "north"] },
  { key: "ArrowDown", sign: "↓", words: ["down", "south"] },
  { key: "ArrowLeft", sign: "←", words: ["left", "west"] },
  { key: "ArrowRight", sign: "→", words: ["right", "east"] },
];

/** @param {string} key */
export const signOf = (key) => ARROWS.find((arrow) => arrow.key === key)?.sign ?? key.toUpperCase();

/** @param {string} key */
export const isArrow = (key) => ARROWS.some((arrow) => arrow.key === key);

/**
 * An arrow for each move, or else a character that each goes by, or else the digits as long as they suffice.
 * @param {Notation} notation
 * @param {number[]} legal
 * @param {(move: number) => string} textOf
 * @returns {Map<number, string>}
 */
export function keysFor(notation, legal, textOf) {
  const moves = legal.map((move) => notation.game.data.moves[move]);
  const arrows = moves.map(({ name, words }, i) => {
    const said = notation.placesOf(legal[i]).length > 0 || words.length > 1 ? [] : [name, ...words];
    return ARROWS.find((arrow) => said.some((word) => arrow.words.includes(word.toLowerCase())))?.key;
  });
  const characters = moves.map(({ words }, i) =>
    [textOf(legal[i]), words.join(" ")].find((text) => /^[\p{L}\d]$/u.test(text))?.toLowerCase(),
  );
  /** @param {(string | undefined)[]} keys */
  const distinct = (keys) => keys.every((key, i) => key === undefined || keys.indexOf(key) === i);
  const schemes = [arrows.some(Boolean) ? arrows : null, characters.every(Boolean) ? characters : null];
  const named = schemes.find((scheme) => scheme && distinct(scheme));
  const keys = new Map();
  const unnamed = legal.filter((_, i) => !named?.[i]);
  legal.forEach((move, i) => named?.[i] && keys.set(move, named[i]));
  if (unnamed.length < 10) unnamed.forEach((move, i) => keys.set(move, String(i + 1)));
  return keys;
}
