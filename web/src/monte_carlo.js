import { goesOn, WIN } from "./game.js";

/** @import { Game } from "./game.js" */
/** @import { Random } from "./random.js" */

/** @typedef {{ move: number, visits: number, sum: number, certain: number[] | null }} Arm */

/**
 * @typedef {object} TreeNode
 * @property {Arm[][]} arms By role, since each chooses for itself.
 * @property {number} mover The player that alone has a choice, or -1.
 * @property {number[] | null} certain The goals of best play, once the tree has settled them.
 */

const THINKING_MS = 1200;
/** A slow device may think for longer, until it has made the least number of rounds. */
const LONGEST_THINKING_MS = 4000;
const LEAST_ROUNDS = 150;
const MOST_ROUNDS = 4000;
const PLAYOUTS = 8;
const LONGEST_PLAYOUT = 150;
const EXPLORATION = 45;

/** @param {number[]} moves */
const armsFor = (moves) => moves.map((move) => ({ move, visits: 0, sum: 0, certain: null }));

/** Monte Carlo tree search for one move. */
export class TreeSearch {
  /** @type {Map<State, TreeNode>} */
  #nodes = new Map();

  /**
   * @param {Game} game
   * @param {Random} random
   */
  constructor(game, random) {
    this.game = game;
    this.random = random;
    this.unfinished = game.data.roles.map(() => (game.players.length === 1 ? 0 : WIN / 2));
  }

  /**
   * @param {State[]} states Those that the role may be in. Each round starts from one of them.
   * @param {number} role
   * @param {number[]} moves Its legal ones.
   * @returns {Task<Advice>}
   */
  *advise(states, role, moves) {
    if (states.length === 0) return { move: this.random.pick(moves), ground: "guess" };
    const began = performance.now();
    /** @type {Arm[]} */
    const arms = armsFor(moves);
    const roots = states.map((state) => this.#addNode(state));
    for (const root of roots) root.arms[role] = arms;
    for (let round = 0; round < MOST_ROUNDS && !roots[0].certain; round++) {
      if (performance.now() - began > (round < LEAST_ROUNDS ? LONGEST_THINKING_MS : THINKING_MS)) break;
      this.#descend(this.random.pick(states), 0);
      yield;
    }
    // A move that was seldom tried is taken to be worse than it seemed.
    /** @param {Arm} arm */
    const merit = (arm) => arm.certain?.[role] ?? (arm.sum + 1) / (arm.visits + 2);
    const best = arms.reduce((one, other) => (merit(other) > merit(one) ? other : one));
    return { move: best.move, ground: "guess" };
  }

  /** @param {State} state */
  #addNode(state) {
    const { chance, secret } = this.game.data;
    const survey = this.game.survey(state);
    const movers = [...survey.legal.keys()].filter((role) => survey.legal[role].length > 1);
    /** @type {TreeNode} */
    const node = {
      arms: survey.legal.map(armsFor),
      mover: movers.length > 1 || movers[0] === chance || secret ? -1 : (movers[0] ?? this.game.players[0]),
      certain: goesOn(survey) ? null : (survey.goals ?? this.unfinished),
    };
    this.#nodes.set(state, node);
    return node;
  }

  /**
   * @param {State} state
   * @param {number} depth
   * @returns {number[]} Goals.
   */
  #descend(state, depth) {
    const node = this.#nodes.get(state);
    if (!node) return this.#addNode(state).certain ?? this.#playOut(state);
    if (node.certain || depth > LONGEST_PLAYOUT) return node.certain ?? this.unfinished;
    const chosen = node.arms.map((arms, role) => this.#choose(arms, role));
    for (const arm of chosen) arm.visits++;
    const moves = chosen.map((arm) => arm.move);
    const child = this.game.advance(state, moves).state;
    const goals = this.#descend(child, depth + 1);
    chosen.forEach((arm, role) => (arm.sum += goals[role]));
    if (node.mover >= 0) {
      chosen[node.mover].certain = this.#nodes.get(child)?.certain ?? null;
      this.#settle(node);
    }
    return node.certain ?? goals;
  }

  /** @param {TreeNode} node */
  #settle(node) {
    const { mover } = node;
    const results = node.arms[mover].flatMap((arm) => (arm.certain ? [arm.certain] : []));
    const best = results.sort((one, other) => other[mover] - one[mover])[0];
    if (best && (best[mover] >= WIN || results.length === node.arms[mover].length)) node.certain = best;
  }

  /**
   * By upper confidence bounds, with a little noise to break ties.
   * @param {Arm[]} arms
   * @param {number} role
   */
  #choose(arms, role) {
    if (arms.length === 1 || role === this.game.data.chance) return this.random.pick(arms);
    const spread = Math.log(arms.reduce((sum, arm) => sum + arm.visits, 1));
    const bounds = arms.map(({ visits, sum, certain }) => {
      const bound = visits === 0 ? 10 * WIN : sum / visits + EXPLORATION * Math.sqrt(spread / visits);
      return (certain?.[role] ?? bound) + this.random.fraction() / 2;
    });
    return arms[bounds.reduce((best, bound, i) => (bound > bounds[best] ? i : best), 0)];
  }

  /**
   * The mean goals of a few random games.
   * @param {State} start
   */
  #playOut(start) {
    const { rules } = this.game;
    const means = this.unfinished.map(() => 0);
    /** @type {State[]} */
    let states = new Array(PLAYOUTS).fill(start);
    for (let ply = 0; states.length > 0; ply++) {
      const going = [];
      const jointMoves = [];
      for (const [i, survey] of rules.survey(states).entries()) {
        if (goesOn(survey) && ply < LONGEST_PLAYOUT) {
          going.push(states[i]);
          jointMoves.push(survey.legal.map((moves) => this.random.pick(moves)));
        } else {
          (survey.goals ?? this.unfinished).forEach((goal, role) => (means[role] += goal / PLAYOUTS));
        }
      }
      states = rules.advance(going, jointMoves).map((outcome) => outcome.state);
    }
    return means;
  }
}
