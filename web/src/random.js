/** Seeded random numbers, by the Mulberry32 generator. */
export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed | 0;
  }

  /** At least 0, and less than 1. */
  fraction() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /**
   * @template Item
   * @param {Item[]} items
   */
  pick(items) {
    return items[Math.floor(this.fraction() * items.length)];
  }
}
