import { begunBy, cellsAfter, cellsOf, gesturesAt, leastOf, madeBy } from "./gestures.js";
import { isArrow, keysFor } from "./keys.js";
import { moveText } from "./words.js";

/** @import { Match } from "./match.js" */

/** The ways in which a person can make a move in one position, and the clicks made so far. */
export class Controls {
  /** @type {number[]} */
  clicks = [];

  /** @param {Match} match */
  constructor(match) {
    const { position, chooser, notation, viewer } = match;
    this.position = position;
    this.role = chooser;
    this.legal = chooser === undefined ? [] : position.survey.legal[chooser];
    /** @param {number} move */
    this.textOf = (move) => moveText(position, viewer, move);
    this.keys = keysFor(notation, this.legal, this.textOf);
    this.steered = this.legal.filter((move) => isArrow(this.keys.get(move) ?? ""));
    this.gestures = chooser === undefined ? [] : gesturesAt(notation, position, chooser, this.steered);
  }

  /** The moves that the clicks leave. */
  get offered() {
    return this.clicks.length > 0 ? begunBy(this.gestures, this.clicks).map((gesture) => gesture.move) : this.legal;
  }

  get openCells() {
    return cellsAfter(this.gestures, this.clicks);
  }

  /** The cells that have been clicked, each with the rest of its row or column if that is what it stands for. */
  get chosenCells() {
    const [gesture] = begunBy(this.gestures, this.clicks);
    return !gesture || gesture.loose ? this.clicks : gesture.places.slice(0, this.clicks.length).flat();
  }

  get prompt() {
    if (this.legal.length === 0) return "";
    if (this.clicks.length > 0) {
      const least = leastOf(this.gestures, this.clicks);
      const again = least ? `, or the same again for ${this.textOf(least.move)}` : "";
      return this.openCells.size > 0 ? `Now choose a marked cell${again}.` : "Now choose the move from the list.";
    }
    if (this.gestures.length === 0) return "Choose a move from the list.";
    const arrows = this.steered.length > 0 && matchMedia("(hover: hover)").matches;
    return `Choose on the board, or ${arrows ? "use the arrow keys" : "from the list"}.`;
  }

  /** @param {number | undefined} move */
  cellsOf(move) {
    return cellsOf(this.gestures, move);
  }

  /**
   * The move that a click would make, and the clicks that it would otherwise leave.
   * @param {number} cell
   */
  effectOf(cell) {
    const { gestures } = this;
    const goesOn = this.openCells.has(cell);
    if (!goesOn && this.chosenCells.includes(cell)) return { move: leastOf(gestures, this.clicks)?.move, clicks: [] };
    const clicks = goesOn ? [...this.clicks, cell] : [cell];
    return { move: madeBy(gestures, clicks)?.move, clicks: begunBy(gestures, clicks).length > 0 ? clicks : [] };
  }

  /** @param {string} key */
  moveOf(key) {
    return this.legal.find((move) => this.keys.get(move)?.toLowerCase() === key.toLowerCase());
  }
}
