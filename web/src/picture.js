/**
 * @typedef {object} Picture What is on the screen of a position.
 * @property {number[][]} cells The looks in each, without those that stand for an empty cell.
 * @property {Set<number>} gaps The cells that are drawn as a space, and so are not there.
 * @property {Set<number>} unknown The cells whose content is hidden.
 * @property {string[]} facts Those that are not on the board.
 */

/** @param {Look} look */
const isGap = (look) => !look.colour && look.text.trim() === "";

/** @param {Look} look */
export const isBlank = (look) => !look.colour && (look.text === "." || look.text === "_");

/**
 * Draws only what is alike in all the states that the viewer may be in. Of no states, nothing is known.
 * @param {BoardData} board
 * @param {Shown[]} states
 * @returns {Picture}
 */
export function pictureOf(board, states) {
  const counts = new Map();
  for (const { marks } of states) for (const mark of new Set(marks)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const cells = Array.from({ length: board.rows.length * board.columns.length }, () => /** @type {number[]} */ ([]));
  const unknown = new Set(states.length > 0 ? [] : cells.keys());
  /** @type {Picture} */
  const picture = { cells, gaps: new Set(), unknown, facts: [] };
  for (const [number, count] of counts) {
    const mark = board.marks[number];
    if (typeof mark === "string") {
      if (count === states.length) picture.facts.push(mark);
      continue;
    }
    const [cell, look] = mark;
    if (count < states.length) unknown.add(cell);
    else if (look < 0 || isBlank(board.looks[look])) continue;
    else if (isGap(board.looks[look])) picture.gaps.add(cell);
    else cells[cell].push(look);
  }
  return picture;
}

/**
 * @param {Picture} before
 * @param {Picture} after
 */
export function changedCells(before, after) {
  return [...before.cells.keys()].filter((cell) => String(before.cells[cell]) !== String(after.cells[cell]));
}

/**
 * The square of the distance between two cells.
 * @param {BoardData} board
 * @param {number} one
 * @param {number} other
 */
export function apart({ columns: { length: width } }, one, other) {
  return ((one % width) - (other % width)) ** 2 + (Math.floor(one / width) - Math.floor(other / width)) ** 2;
}
