/** The gates that some outputs of a circuit need. Bit i of every wire belongs to game i. */
export class Cone {
  /**
   * @param {CircuitData} circuit
   * @param {number[]} outputs Wires.
   */
  constructor(circuit, outputs) {
    const firstGate = 1 + circuit.next.length + circuit.legal.length;
    const sources = new Map(circuit.feedbacks.map(([node, , source]) => [node, source]));
    /** The nodes that the outputs depend on. A loop over a set comes to what is added meanwhile. */
    this.nodes = new Set(outputs.map((wire) => wire >> 1));
    for (const node of this.nodes) {
      for (const wire of circuit.gates[node - firstGate] ?? []) this.nodes.add(wire >> 1);
      this.nodes.add((sources.get(node) ?? 0) >> 1);
    }
    const gates = [...this.nodes].filter((node) => node >= firstGate && !sources.has(node)).sort((a, b) => a - b);
    /** For each gate: its wire, the number of its inputs, and those. */
    this.code = Int32Array.from(
      gates.flatMap((node) => [2 * node, circuit.gates[node - firstGate].length, ...circuit.gates[node - firstGate]]),
    );
    this.feedbacks = circuit.feedbacks.filter(([node]) => this.nodes.has(node));
    const loops = [...new Set(this.feedbacks.map(([, loop]) => loop))].sort((a, b) => a - b);
    this.loops = loops.map((number) => this.feedbacks.filter(([, loop]) => loop === number));
  }

  /**
   * The feedbacks of each loop start low, and rise with their sources to the least fixed point.
   * @param {Int32Array} wires With the facts and moves set.
   */
  run(wires) {
    for (const [node] of this.feedbacks) setNode(wires, node, 0);
    this.#runOnce(wires);
    for (const loop of this.loops) {
      while (loop.some(([node, , source]) => wires[source] & ~wires[2 * node])) {
        for (const [node, , source] of loop) setNode(wires, node, wires[2 * node] | wires[source]);
        this.#runOnce(wires);
      }
    }
  }

  /** @param {Int32Array} wires */
  #runOnce(wires) {
    const code = this.code;
    for (let at = 0; at < code.length;) {
      const output = code[at++];
      let value = -1;
      for (let count = code[at++]; count > 0; count--) value &= wires[code[at++]];
      wires[output] = value;
      wires[output + 1] = ~value;
    }
  }
}

/**
 * @param {Int32Array} wires
 * @param {number} node
 * @param {number} value
 */
export function setNode(wires, node, value) {
  wires[2 * node] = value;
  wires[2 * node + 1] = ~value;
}
