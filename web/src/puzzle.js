import { WIN } from "./game.js";

/** @import { Game } from "./game.js" */

/** @typedef {{ state: State, parent: Reached | null, move: number, depth: number }} Reached */

const SEARCH_MS = 4000;
const PATIENCE_MS = 500;
const MOST_REACHED = 600000;
const BATCH = 128;

/** @param {Reached} end */
function movesTo(end) {
  const moves = [];
  for (let at = end; at.parent; at = at.parent) moves.push(at.move);
  return moves.reverse();
}

/** Finds wins in a puzzle that has a circuit, and remembers them. It claims only lines that it has played through. */
export class Planner {
  /**
   * The states from which a win is known.
   * @type {Map<State, { moves: number[], ply: number }>}
   */
  plans = new Map();

  /** @param {Game} game */
  constructor(game) {
    const { solution } = game.data;
    const end = solution?.reduce((state, move) => game.advance(state, [move]).state, game.rules.start);
    this.game = game;
    /** A solution that falls short of a win is proven to be the best. */
    this.goal = end === undefined ? WIN : (game.survey(end).goals?.[0] ?? WIN);
    if (solution) this.#learn(game.rules.start, solution);
  }

  /**
   * @param {State} state
   * @returns {Task<Advice | null>} A move of -1 if it is proven that there is no win, and null if none was found.
   */
  *advise(state) {
    const deadline = performance.now() + SEARCH_MS;
    // A step counter multiplies the states, so the first search takes those alike that differ in nothing else. That
    // may miss a win, so only the second can prove that there is none.
    const withoutClock = this.plans.has(state) ? null : this.game.circuit?.withoutClock();
    if (withoutClock) yield* this.#search(state, withoutClock, deadline);
    const exhausted = !this.plans.has(state) && (yield* this.#search(state, (whole) => whole, deadline));
    const plan = this.plans.get(state);
    if (!plan) return exhausted ? { move: -1, ground: "proof" } : null;
    return { move: plan.moves[plan.ply], ground: "line", goal: this.goal, distance: plan.moves.length - plan.ply };
  }

  /**
   * Breadth first, for a win or for a way back to a known one.
   * @param {State} start
   * @param {(state: State) => State} key
   * @param {number} deadline
   * @returns {Task<boolean>} Whether it came to every state.
   */
  *#search(start, key, deadline) {
    const { rules } = this.game;
    const known = new Map([...this.plans].map(([state, plan]) => [key(state), plan]));
    const seen = new Set([key(start)]);
    /** @type {Reached[]} */
    const queue = [{ state: start, parent: null, move: -1, depth: 0 }];
    let [expanded, shortest, escaped] = [0, Infinity, false];
    while (expanded < queue.length && queue[expanded].depth < shortest) {
      if (queue.length > MOST_REACHED || performance.now() > deadline) return false;
      const batch = queue.slice(expanded, expanded + BATCH);
      expanded += batch.length;
      /** @type {{ parent: Reached, move: number }[]} */
      const edges = [];
      for (const [i, survey] of rules.survey(batch.map((node) => node.state)).entries()) {
        const node = batch[i];
        const plan = known.get(key(node.state));
        const rest = this.#wins(survey) ? [] : plan?.moves.slice(plan.ply);
        if (rest && node.depth + rest.length < shortest && this.#learn(start, [...movesTo(node), ...rest])) {
          shortest = node.depth + rest.length;
          deadline = Math.min(deadline, performance.now() + PATIENCE_MS);
        }
        escaped ||= survey.escaped;
        for (const move of survey.legal[0]) edges.push({ parent: node, move });
      }
      const outcomes = rules.advance(
        edges.map((edge) => edge.parent.state),
        edges.map((edge) => [edge.move]),
      );
      for (const [i, outcome] of outcomes.entries()) {
        const { parent, move } = edges[i];
        const child = key(outcome.state);
        escaped ||= outcome.escaped;
        if (outcome.escaped || seen.has(child)) continue;
        seen.add(child);
        queue.push({ state: outcome.state, parent, move, depth: parent.depth + 1 });
      }
      yield;
    }
    return !escaped;
  }

  /** @param {Survey} survey */
  #wins({ goals }) {
    return goals !== null && goals[0] >= this.goal;
  }

  /**
   * Plays a line, and remembers it if it wins.
   * @param {State} start
   * @param {number[]} moves
   */
  #learn(start, moves) {
    const states = [start];
    for (const [ply, move] of moves.entries()) {
      if (!this.game.survey(states[ply]).legal[0].includes(move)) return false;
      const outcome = this.game.advance(states[ply], [move]);
      if (outcome.escaped) return false;
      states.push(outcome.state);
    }
    if (!this.#wins(this.game.survey(states[moves.length]))) return false;
    // A state keeps the shorter of two plans, so following them comes ever nearer to the end.
    for (const ply of moves.keys()) {
      const old = this.plans.get(states[ply]);
      if (!old || old.moves.length - old.ply > moves.length - ply) this.plans.set(states[ply], { moves, ply });
    }
    return true;
  }
}
