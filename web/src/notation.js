// How a game's moves refer to its board, learnt from what they change in a few random games. Those have nothing to do
// with the match in hand, so they give nothing away.
import { goesOn } from "./game.js";
import { changedCells, pictureOf } from "./picture.js";
import { Random } from "./random.js";

/** @import { Game } from "./game.js" */

/** @typedef {(board: BoardData, words: string[]) => number[][]} Reading The cells of each place that a move names. */

const SAMPLED_POSITIONS = 150;
const SAMPLING_MS = 1000;
const LEAST_AGREEMENT = 0.9;

/**
 * @param {BoardData} board
 * @param {string[]} words
 * @param {0 | 1} rowAt Where the row stands in a pair of coordinates.
 */
function namedCells({ rows, columns }, words, rowAt) {
  const places = [];
  for (let i = 0; i + 1 < words.length; i++) {
    const [row, column] = [rows.indexOf(words[i + rowAt]), columns.indexOf(words[i + 1 - rowAt])];
    if (row < 0 || column < 0) continue;
    places.push([row * columns.length + column]);
    i++;
  }
  return places;
}

/**
 * @param {string[]} names Of the rows, or of the columns.
 * @param {string[]} words
 * @param {(line: number) => number[]} cellsOf
 */
function namedLines(names, words, cellsOf) {
  return words.every((word) => names.includes(word)) ? words.map((word) => cellsOf(names.indexOf(word))) : [];
}

/** @type {Reading[]} */
const READINGS = [
  (board, words) => namedCells(board, words, 0),
  (board, words) => namedCells(board, words, 1),
  ({ rows, columns }, words) => namedLines(columns, words, (x) => rows.map((_, y) => y * columns.length + x)),
  ({ rows, columns }, words) => namedLines(rows, words, (y) => columns.map((_, x) => y * columns.length + x)),
];

/** @param {Move} move */
const familyOf = (move) => `${move.words.length} ${move.name}`;

/**
 * @param {Game} game
 * @param {State[]} states
 */
export const picturesOf = (game, states) => game.rules.show(states).map((shown) => pictureOf(game.data.board, [shown]));

export class Notation {
  /** @type {Map<string, Reading>} */
  #readings = new Map();
  /**
   * The names of the moves that a role makes only to wait for another.
   * @type {Set<string>}
   */
  #waiting = new Set();

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    for (const [family, examples] of this.#sample()) {
      const scores = READINGS.map(
        (read) =>
          examples.filter(({ move, changed }) => {
            const places = read(game.data.board, move.words);
            return places.length > 0 && places.every((cells) => cells.some((cell) => changed.includes(cell)));
          }).length,
      );
      const best = Math.max(...scores);
      if (best >= LEAST_AGREEMENT * examples.length) this.#readings.set(family, READINGS[scores.indexOf(best)]);
    }
    /** Whether any move goes by the names of rows or columns. */
    this.usesAxes = this.#readings.size > 0;
  }

  /** @param {number} number */
  placesOf(number) {
    const { moves, board } = this.game.data;
    return this.#readings.get(familyOf(moves[number]))?.(board, moves[number].words) ?? [];
  }

  /** @param {number[]} legal A role's moves. */
  waits(legal) {
    return legal.length === 1 && this.#waiting.has(familyOf(this.game.data.moves[legal[0]]));
  }

  /** For each family of moves, some that changed the board. */
  #sample() {
    const { game } = this;
    const random = new Random(1);
    const deadline = performance.now() + SAMPLING_MS;
    /** @type {Map<string, { move: Move, changed: number[] }[]>} */
    const examples = new Map();
    let state = game.rules.start;
    for (let count = 0; count < SAMPLED_POSITIONS && (count < 10 || performance.now() < deadline); count++) {
      const survey = game.survey(state);
      if (!goesOn(survey)) {
        state = game.rules.start;
        continue;
      }
      const moves = survey.legal.map((legal) => random.pick(legal));
      const child = game.advance(state, moves).state;
      const [before, after] = picturesOf(game, [state, child]);
      const changed = changedCells(before, after);
      for (const move of moves.map((number) => game.data.moves[number])) {
        const family = familyOf(move);
        const forced = survey.legal[move.role].length === 1 && move.words.length === 0;
        if (forced && survey.legal.some((legal) => legal.length > 1)) this.#waiting.add(family);
        if (changed.length > 0) examples.set(family, [...(examples.get(family) ?? []), { move, changed }]);
      }
      state = child;
    }
    return examples;
  }
}
