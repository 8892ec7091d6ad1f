import { Circuit } from "./circuit.js";
import { Table } from "./table.js";

export const WIN = 100;

/** A game in either form. */
export class Game {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    const form = data.circuit ? new Circuit(data, data.circuit) : new Table(data, data.table ?? []);
    /** @type {Rules} */
    this.rules = form;
    this.table = form instanceof Table ? form : null;
    this.circuit = form instanceof Circuit ? form : null;
    /** The roles but chance. */
    this.players = [...data.roles.keys()].filter((role) => role !== data.chance);
    this.isPuzzle = data.roles.length === 1 && !data.secret;
  }

  /** @param {State} state */
  survey(state) {
    return this.rules.survey([state])[0];
  }

  /**
   * @param {State} state
   * @param {number[]} moves
   */
  advance(state, moves) {
    return this.rules.advance([state], [moves])[0];
  }

  /**
   * The players that have the highest goal, unless all have. A lone player needs a full score.
   * @param {number[]} goals
   */
  winners(goals) {
    const { players } = this;
    if (players.length === 1) return players.filter((role) => goals[role] >= WIN);
    const highest = Math.max(...players.map((role) => goals[role]));
    const winners = players.filter((role) => goals[role] === highest);
    return winners.length < players.length ? winners : [];
  }
}

/** @param {Survey} survey */
export const goesOn = (survey) => survey.legal[0].length > 0;

/**
 * @param {number[]} left
 * @param {number[]} right
 */
export const sameNumbers = (left, right) => left.length === right.length && left.every((item, i) => item === right[i]);
