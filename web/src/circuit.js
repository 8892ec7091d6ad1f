import { Cone, setNode } from "./gates.js";

export const LANES = 32;
const FACTS_PER_CHARACTER = 16;

/** @param {Output[]} outputs */
const wiresOf = (outputs) => outputs.map(([, , wire]) => wire);

/** @param {number} bits Not 0. */
const lowestBit = (bits) => 31 - Math.clz32(bits & -bits);

/**
 * A game that is played by running its circuit. A state is a string that has a bit for each fact.
 * @implements {Rules}
 */
export class Circuit {
  /** The lanes that hold a state. */
  #used = 0;

  /**
   * @param {Data} data
   * @param {CircuitData} circuit
   */
  constructor(data, circuit) {
    const { next, legal, terminal, goals, escapes, marks, labels, percepts, faults } = circuit;
    this.data = data;
    this.circuit = circuit;
    this.wires = new Int32Array(2 * (1 + next.length + legal.length + circuit.gates.length));
    setNode(this.wires, 0, 0);
    this.viewFaults = wiresOf(faults.filter(([owner]) => owner === 0));
    this.nextFaults = [escapes.next, ...wiresOf(faults.filter(([owner]) => owner === 1))];
    this.surveyCone = new Cone(circuit, [...legal, terminal, ...wiresOf(goals), escapes.legal, escapes.goal]);
    this.nextCone = new Cone(circuit, [...next, ...wiresOf(percepts), ...this.nextFaults]);
    this.viewCone = new Cone(circuit, [...wiresOf(marks), ...wiresOf(labels), ...this.viewFaults]);
    this.start = this.#pack(circuit.start);
  }

  /** @param {State[]} states */
  survey(states) {
    const { legal, terminal, goals, escapes } = this.circuit;
    const { wires, data } = this;
    return this.#inBatches(states, [], this.surveyCone, (batch) => {
      const escaped = wires[escapes.legal] | (wires[terminal] & wires[escapes.goal]);
      const over = wires[terminal] & ~escaped;
      /** @type {Survey[]} */
      const surveys = batch.map((_, lane) => ({
        legal: data.roles.map(() => []),
        goals: (over >> lane) & 1 ? data.roles.map(() => 0) : null,
        escaped: ((escaped >> lane) & 1) === 1,
      }));
      for (let move = 0; move < legal.length; move++) {
        for (let lanes = wires[legal[move]] & ~over & ~escaped & this.#used; lanes; lanes &= lanes - 1) {
          surveys[lowestBit(lanes)].legal[data.moves[move].role].push(move);
        }
      }
      surveys.forEach((survey, lane) => {
        if (survey.legal.some((moves) => moves.length === 0)) survey.legal.fill([]);
        // A role's goals ascend, so it is left with the highest.
        if (survey.goals) for (const [role, goal] of this.#high(goals, lane)) survey.goals[role] = goal;
      });
      return surveys;
    });
  }

  /**
   * @param {State[]} states
   * @param {number[][]} jointMoves
   */
  advance(states, jointMoves) {
    const { next, percepts } = this.circuit;
    return this.#inBatches(states, jointMoves, this.nextCone, (batch) => {
      const codes = batch.map(() => new Array(this.start.length).fill(0));
      for (let fact = 0; fact < next.length; fact++) {
        for (let lanes = this.wires[next[fact]] & this.#used; lanes; lanes &= lanes - 1) {
          codes[lowestBit(lanes)][fact >> 4] |= 1 << (fact & 15);
        }
      }
      return codes.map((code, lane) => {
        /** @type {number[][]} */
        const seen = this.data.secret ? this.data.roles.map(() => []) : [];
        for (const [role, percept] of this.#high(percepts, lane)) seen[role].push(percept);
        return {
          state: String.fromCharCode(...code),
          percepts: seen.map((numbers) => [...new Set(numbers)].sort((a, b) => a - b)),
          escaped: this.nextFaults.some((wire) => (this.wires[wire] >> lane) & 1),
        };
      });
    });
  }

  /** @param {State[]} states */
  show(states) {
    const { marks, labels } = this.circuit;
    return this.#inBatches(states, [], this.viewCone, (batch) =>
      batch.map((_, lane) => ({
        marks: [...new Set(this.#high(marks, lane).map(([, mark]) => mark))],
        // The first of a move's labels counts.
        labels: new Map(
          this.#high(labels, lane)
            .reverse()
            .map(([move, label]) => [move, label]),
        ),
        escaped: this.viewFaults.some((wire) => (this.wires[wire] >> lane) & 1),
      })),
    );
  }

  /**
   * Finds the facts that no move has a bearing on, such as a step counter.
   * @returns {((state: State) => State) | null} What leaves them out of a state, if there are any.
   */
  withoutClock() {
    const { next, legal, gates, feedbacks } = this.circuit;
    const firstGate = 1 + next.length + legal.length;
    /** @type {number[][]} */
    const users = Array.from({ length: firstGate + gates.length }, () => []);
    gates.forEach((inputs, gate) => inputs.forEach((wire) => users[wire >> 1].push(firstGate + gate)));
    next.forEach((wire, fact) => users[wire >> 1].push(1 + fact));
    for (const [node, , source] of feedbacks) users[source >> 1].push(node);
    const moved = new Set(legal.map((_, move) => 1 + next.length + move));
    for (const node of moved) for (const user of users[node]) moved.add(user);
    const kept = [...next.keys()].filter((fact) => moved.has(1 + fact));
    if (kept.length === next.length) return null;
    const masks = this.#pack(kept)
      .split("")
      .map((character) => character.charCodeAt(0));
    return (state) => String.fromCharCode(...masks.map((mask, i) => String(state).charCodeAt(i) & mask));
  }

  /** @param {number[]} facts */
  #pack(facts) {
    const code = new Array(Math.ceil(this.circuit.next.length / FACTS_PER_CHARACTER)).fill(0);
    for (const fact of facts) code[fact >> 4] |= 1 << (fact & 15);
    return String.fromCharCode(...code);
  }

  /**
   * @param {Output[]} outputs
   * @param {number} lane
   */
  #high(outputs, lane) {
    return outputs.filter((output) => (this.wires[output[2]] >> lane) & 1);
  }

  /**
   * @template Result
   * @param {State[]} states
   * @param {number[][]} jointMoves
   * @param {Cone} cone
   * @param {(batch: State[]) => Result[]} read Called once the cone has run on a batch.
   */
  #inBatches(states, jointMoves, cone, read) {
    const results = [];
    for (let first = 0; first < states.length; first += LANES) {
      const batch = states.slice(first, first + LANES);
      this.#load(batch, jointMoves.slice(first, first + LANES));
      cone.run(this.wires);
      results.push(...read(batch));
    }
    return results;
  }

  /**
   * @param {State[]} states
   * @param {number[][]} jointMoves
   */
  #load(states, jointMoves) {
    const { wires } = this;
    const firstMove = 1 + this.circuit.next.length;
    const firstGate = firstMove + this.circuit.legal.length;
    wires.fill(0, 0, 2 * firstGate);
    states.forEach((state, lane) => {
      const text = String(state);
      for (let i = 0; i < text.length; i++) {
        for (let bits = text.charCodeAt(i); bits; bits &= bits - 1) {
          wires[2 * (1 + FACTS_PER_CHARACTER * i + lowestBit(bits))] |= 1 << lane;
        }
      }
    });
    jointMoves.forEach((moves, lane) => moves.forEach((move) => (wires[2 * (firstMove + move)] |= 1 << lane)));
    for (let node = 0; node < firstGate; node++) wires[2 * node + 1] = ~wires[2 * node];
    this.#used = -1 >>> (LANES - states.length);
  }
}
