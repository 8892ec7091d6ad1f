/**
 * @typedef {object} Value What an edge is worth to the role that chooses it.
 * @property {number} role
 * @property {number} goal
 * @property {number} distance 0 if play need not end.
 * @property {"unproven" | "proven" | "exact" | "expected"} trust Only an exact value's distance is proven too.
 * @property {boolean} best
 */

/**
 * @typedef {object} Edge
 * @property {number[]} moves By role, as are the next two.
 * @property {number[]} labels
 * @property {number[][]} percepts
 * @property {number} child
 * @property {Value | null} value
 */

const TRUSTS = /** @type {const} */ (["unproven", "proven", "exact", "expected"]);

/**
 * A game whose every state is listed. A state is its number, in the order of a breadth-first search.
 * @implements {Rules}
 */
export class Table {
  start = 0;
  /** @type {Edge[][]} */
  #edges = [];

  /**
   * @param {Data} data
   * @param {number[][]} rows
   */
  constructor(data, rows) {
    this.data = data;
    this.rows = rows;
  }

  /** @param {State} state */
  edges(state) {
    return (this.#edges[Number(state)] ??= this.#readEdges(this.rows[Number(state)]));
  }

  /** @param {State} state */
  goals(state) {
    const list = this.rows[Number(state)][1];
    return list < 0 ? null : this.data.lists[list];
  }

  /** @param {State[]} states */
  survey(states) {
    return states.map((state) => ({
      legal: this.data.roles.map((_, role) => [...new Set(this.edges(state).map((edge) => edge.moves[role]))]),
      goals: this.goals(state),
      escaped: false,
    }));
  }

  /**
   * @param {State[]} states
   * @param {number[][]} jointMoves
   */
  advance(states, jointMoves) {
    return states.map((state, i) => {
      const edge = this.edges(state).find(({ moves }) => moves.every((move, role) => move === jointMoves[i][role]));
      if (!edge) throw new RangeError("The move is not legal.");
      return { state: edge.child, percepts: edge.percepts, escaped: false };
    });
  }

  /** @param {State[]} states */
  show(states) {
    return states.map((state) => {
      const labels = new Map();
      for (const edge of this.edges(state)) edge.moves.forEach((move, role) => labels.set(move, edge.labels[role]));
      return { marks: this.data.lists[this.rows[Number(state)][0]], labels, escaped: false };
    });
  }

  /** @param {number[]} row */
  #readEdges(row) {
    const { lists, roles } = this.data;
    const edges = [];
    for (let at = 2; at < row.length; at += 3) {
      const turn = lists[row[at]];
      edges.push({
        moves: turn.slice(0, roles.length),
        labels: turn.slice(roles.length, 2 * roles.length),
        percepts: turn.slice(2 * roles.length).map((list) => lists[list]),
        child: row[at + 1],
        value: this.#readValue(row[at + 2]),
      });
    }
    return edges;
  }

  /** @param {number} list */
  #readValue(list) {
    if (list < 0) return null;
    const [role, goal, distance, trust, best] = this.data.lists[list];
    return { role, goal, distance, trust: TRUSTS[trust], best: best === 1 };
  }
}
