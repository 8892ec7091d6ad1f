import { beliefAfter } from "./knowledge.js";
import { pictureOf } from "./picture.js";

/** @import { Game } from "./game.js" */
/** @import { Belief } from "./knowledge.js" */
/** @import { Picture } from "./picture.js" */

/** A position of a match, with the way to it. It never changes, so to undo a move is to go back to an earlier one. */
export class Position {
  /** @type {Belief[]} */
  #beliefs = [];
  /** @type {{ picture: Picture, labels: Map<number, number> }[]} */
  #sights = [];

  /**
   * @param {Game} game
   * @param {Position | null} previous Null at the start.
   * @param {number[]} moves The joint move that is made there.
   */
  constructor(game, previous = null, moves = []) {
    const start = { state: game.rules.start, percepts: [], escaped: false };
    /** @type {Outcome} */
    const outcome = previous ? game.advance(previous.state, moves) : start;
    this.game = game;
    this.previous = previous;
    this.moves = moves;
    /** @type {number} */
    this.ply = previous ? previous.ply + 1 : 0;
    /** @type {State} */
    this.state = outcome.state;
    this.percepts = outcome.percepts;
    /** @type {Survey} */
    this.survey =
      outcome.escaped || game.rules.show([outcome.state])[0].escaped
        ? { legal: game.data.roles.map(() => []), goals: null, escaped: true }
        : game.survey(outcome.state);
  }

  /** @param {number[]} moves */
  after(moves) {
    return new Position(this.game, this, moves);
  }

  /** Every position from the start to this one. */
  line() {
    const positions = [];
    for (let at = /** @type {Position | null} */ (this); at; at = at.previous) positions.push(at);
    return positions.reverse();
  }

  /**
   * @param {number} role
   * @returns {Belief}
   */
  belief(role) {
    if (!this.game.data.secret || !this.previous) return { states: [this.state], complete: true };
    if (!this.#beliefs[role]) {
      let belief = this.line()[0].belief(role);
      for (const at of this.line().slice(1)) {
        const { legal, goals } = at.survey;
        const seen = { role, move: at.moves[role], percepts: at.percepts[role], legal: legal[role], goals };
        belief = at.#beliefs[role] ??= beliefAfter(this.game, belief, seen);
      }
    }
    return this.#beliefs[role];
  }

  /**
   * The board and the labels of moves, as far as a role knows them.
   * @param {number} role
   */
  sight(role) {
    if (this.#sights[role]) return this.#sights[role];
    const { states, complete } = this.belief(role);
    const shown = complete && !this.survey.escaped ? this.game.rules.show(states) : [];
    const labels = [...(shown[0]?.labels ?? [])].filter(([move, label]) =>
      shown.every((other) => other.labels.get(move) === label),
    );
    return (this.#sights[role] = { picture: pictureOf(this.game.data.board, shown), labels: new Map(labels) });
  }

  /** The moves so far, in ferry's match format. */
  record() {
    const { moves } = this.game.data;
    const line = this.line();
    const does = line.slice(1).map((at) => at.moves.map((move) => moves[move].term));
    return line.map(({ ply }) => JSON.stringify({ match: 0, ply, does: does[ply] }) + "\n").join("");
  }
}
