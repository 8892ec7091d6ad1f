import { sameNumbers } from "./game.js";
import { TreeSearch } from "./monte_carlo.js";
import { Planner } from "./puzzle.js";

/** @import { Game } from "./game.js" */
/** @import { Position } from "./position.js" */
/** @import { Random } from "./random.js" */

/** Chooses moves, for hints, the solution and the opponent alike. It goes only by what the role knows. */
export class Adviser {
  /**
   * @param {Game} game
   * @param {Random} random
   */
  constructor(game, random) {
    const { table, data } = game;
    this.game = game;
    this.random = random;
    this.planner = game.isPuzzle && !table ? new Planner(game) : null;
    /** Whether there is a solution, or best play, to be shown. */
    this.canShow = game.isPuzzle || (data.strategy?.solved ?? this.#fromTable(0, false)?.ground === "proof");
  }

  /**
   * @param {Position} position
   * @param {number} role
   * @param {boolean} varied Whether to draw among good moves, as a player must, or to give the likeliest.
   * @returns {Task<Advice | null>} Null only in a puzzle, if no win was found.
   */
  *advise(position, role, varied) {
    if (this.planner) return yield* this.planner.advise(position.state);
    const legal = position.survey.legal[role];
    const known = this.#fromTable(position.state, varied, role) ?? this.#fromStrategy(position, role, varied);
    if (known) return known;
    if (legal.length === 1) return { move: legal[0], ground: "guess" };
    return yield* new TreeSearch(this.game, this.random).advise(position.belief(role).states, role, legal);
  }

  /**
   * Whether a puzzle's solution is known to go on from a position.
   * @param {Position} position
   */
  canSolve({ state }) {
    if (this.planner) return this.planner.goal > 0 && this.planner.plans.has(state);
    const advice = this.#fromTable(state, false);
    return Boolean(advice?.distance && advice.goal) && advice?.goal === this.#fromTable(0, false)?.goal;
  }

  /**
   * @param {State} state
   * @param {boolean} varied
   * @param {number} [role] Unless given, whoever is to move.
   * @returns {Advice | null}
   */
  #fromTable(state, varied, role) {
    const edges = this.game.table
      ?.edges(state)
      .filter(({ value }) => value?.best && value.role === (role ?? value.role));
    const edge = edges && (varied ? this.random.pick(edges) : edges[0]);
    if (!edge?.value) return null;
    const { goal, distance, trust } = edge.value;
    const move = edge.moves[edge.value.role];
    return { move, ground: trust === "unproven" ? "guess" : "proof", goal, distance };
  }

  /**
   * @param {Position} position
   * @param {number} role
   * @param {boolean} varied
   * @returns {Advice | null}
   */
  #fromStrategy(position, role, varied) {
    const { strategy } = this.game.data;
    const situation = strategy?.situations[this.#situation(strategy, position, role)] ?? [];
    const choices = situation.filter(([move]) => position.survey.legal[role].includes(move));
    if (choices.length === 0) return null;
    choices.sort((one, other) => other[1] - one[1]);
    let draw = varied ? this.random.fraction() : 0;
    const [move, probability, goal] = choices.find((choice) => (draw -= choice[1]) < 0) ?? choices[0];
    return { move, ground: strategy?.solved ? "strategy" : "guess", goal: goal ?? undefined, probability };
  }

  /**
   * @param {Strategy} strategy
   * @param {Position} position
   * @param {number} role
   * @returns {number} -1 if play has left the strategy.
   */
  #situation(strategy, position, role) {
    const { players, data } = this.game;
    let situation = players.indexOf(role);
    if (strategy.byState) return Number(position.state) * players.length + situation;
    for (const { moves, percepts } of position.line().slice(1)) {
      const [, , , ...links] = strategy.situations[situation]?.find(([move]) => move === moves[role]) ?? [0, 0, 0];
      const at = links.findIndex((list, i) => i % 2 === 0 && sameNumbers(data.lists[list], percepts[role] ?? []));
      if (at < 0) return -1;
      situation = links[at + 1];
    }
    return situation;
  }
}
