// The clicks that make each move.
import { picturesOf } from "./notation.js";
import { apart, changedCells } from "./picture.js";

/** @import { Notation } from "./notation.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Position } from "./position.js" */

/**
 * @typedef {object} Gesture
 * @property {number} move
 * @property {number[][]} places One cell of each is clicked, in order.
 * @property {boolean} loose Or else there is one place, all that the move changes, and as many of its cells are
 *   clicked as tell the move from the others.
 */

const MOST_COMPARED = 400;

/**
 * @param {BoardData} board
 * @param {Move} move
 * @param {Picture} before
 * @param {Picture} after
 */
function placesByEffect(board, move, before, after) {
  const changed = changedCells(before, after);
  const emptied = changed.filter((cell) => after.cells[cell].length === 0);
  const filled = changed.filter((cell) => after.cells[cell].length > 0);
  if (move.words.length < 2 || filled.length !== 1 || emptied.length === 0) return { places: [changed], loose: true };
  // The move says where a piece comes from and where it goes. What it jumps over lies between.
  emptied.sort((one, other) => apart(board, other, filled[0]) - apart(board, one, filled[0]));
  return { places: [[emptied[0]], filled], loose: false };
}

/**
 * @param {Notation} notation
 * @param {Position} position
 * @param {number} role
 * @param {number[]} steered The moves that go in a direction.
 * @returns {Gesture[]}
 */
export function gesturesAt(notation, position, role, steered) {
  const { game, survey } = position;
  const { moves, board, secret } = game.data;
  const legal = survey.legal[role];
  const named = legal.map((move) => ({ move, places: notation.placesOf(move), loose: false }));
  // What a move changes can be shown only if it depends on nothing that the player does not know.
  const foreseeable = !secret && survey.legal.every((own, other) => other === role || own.length === 1);
  const unnamed = named.filter(
    ({ move, places }) =>
      foreseeable && places.length === 0 && (moves[move].words.length > 0 || steered.includes(move)),
  );
  if (unnamed.length <= MOST_COMPARED) {
    const outcomes = game.rules.advance(
      unnamed.map(() => position.state),
      unnamed.map(({ move }) => survey.legal.map((own, other) => (other === role ? move : own[0]))),
    );
    const [before, ...afters] = picturesOf(game, [position.state, ...outcomes.map((outcome) => outcome.state)]);
    unnamed.forEach((gesture, i) =>
      Object.assign(gesture, placesByEffect(board, moves[gesture.move], before, afters[i])),
    );
  }
  return named.filter(({ places }) => places[0]?.length > 0);
}

/**
 * The gestures that these clicks are a beginning of.
 * @param {Gesture[]} gestures
 * @param {number[]} clicks
 */
export function begunBy(gestures, clicks) {
  return gestures.filter(({ places, loose }) => clicks.every((cell, i) => places[loose ? 0 : i]?.includes(cell)));
}

/**
 * The cells that may be clicked next.
 * @param {Gesture[]} gestures
 * @param {number[]} clicks
 */
export function cellsAfter(gestures, clicks) {
  const begun = begunBy(gestures, clicks);
  /** @param {number} cell */
  const tells = (cell) => clicks.length === 0 || begunBy(begun, [...clicks, cell]).length < begun.length;
  return new Set(
    begun.flatMap(({ places, loose }) => (loose ? places[0].filter(tells) : (places[clicks.length] ?? []))),
  );
}

/**
 * The gesture that is complete after these clicks, and is a part of every other that they begin.
 * @param {Gesture[]} gestures
 * @param {number[]} clicks
 */
export function leastOf(gestures, clicks) {
  const begun = begunBy(gestures, clicks);
  /** @type {(one: Gesture, other: Gesture) => boolean} */
  const within = (one, other) => {
    const [own, others] = [one.places.flat(), other.places.flat()];
    return one === other || (own.length < others.length && own.every((cell) => others.includes(cell)));
  };
  return begun.find(
    (one) => (one.loose || one.places.length === clicks.length) && begun.every((other) => within(one, other)),
  );
}

/**
 * The gesture that these clicks leave no doubt about: any other that they begin is made by a click elsewhere.
 * @param {Gesture[]} gestures
 * @param {number[]} clicks
 */
export function madeBy(gestures, clicks) {
  const least = leastOf(gestures, clicks);
  /** @param {Gesture} other */
  const hasOwnCell = (other) => other.loose && other.places[0].some((cell) => leastOf(gestures, [cell]) === other);
  return least && begunBy(gestures, clicks).every((other) => other === least || hasOwnCell(other)) ? least : undefined;
}

/**
 * The cells to light up for a move: of a loose one, those that not every move changes.
 * @param {Gesture[]} gestures
 * @param {number | undefined} move
 */
export function cellsOf(gestures, move) {
  const gesture = gestures.find((each) => each.move === move);
  const cells = gesture?.places.flat() ?? [];
  const own = cells.filter((cell) => begunBy(gestures, [cell]).length < gestures.length);
  return gesture?.loose && own.length > 0 ? own : cells;
}
