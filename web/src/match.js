import { Adviser } from "./advice.js";
import { goesOn } from "./game.js";
import { Notation } from "./notation.js";
import { Position } from "./position.js";
import { Runner } from "./tasks.js";
import { countMoves, hintText, moveText } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Random } from "./random.js" */

const PAUSE_MS = 550;
const SHOWING_MS = 850;
const GENTLE_SLIPS = 0.4;

/** The match in hand, and all that a player can do to it. It knows nothing of the screen. */
export class Match {
  /** The roles that people play. With secrets there is one. */
  seats = [0];
  gentle = false;
  /** While the graph is walked through, nobody moves unasked. */
  walking = false;
  /**
   * While the solution is shown: where the player had been, and whether it plays on by itself.
   * @type {{ left: Position, from: Position, playing: boolean } | null}
   */
  showing = null;
  /**
   * What people have chosen of the next joint move, by role.
   * @type {Map<number, number>}
   */
  chosen = new Map();
  /** @type {number | undefined} */
  hinted;
  note = "";
  busy = false;
  onChange = () => {};
  #runner = new Runner();

  /**
   * @param {Game} game
   * @param {Random} random
   */
  constructor(game, random) {
    this.game = game;
    this.random = random;
    this.notation = new Notation(game);
    this.adviser = new Adviser(game, random);
    this.start = this.position = new Position(game);
    this.seats = [game.players[0]];
  }

  get viewer() {
    return this.seats[0];
  }

  /** The role for which a person is to choose now, if there is one. */
  get chooser() {
    return this.#acting(this.position).find((role) => !this.chosen.has(role));
  }

  /** Where undoing leads: the latest position in which a person had a move to make. */
  get earlier() {
    if (this.chosen.size > 0) return this.position;
    if (this.showing) return this.position === this.showing.from ? null : this.position.previous;
    let at = this.position.previous;
    while (at && !this.walking && this.#acting(at).length === 0) at = at.previous;
    return at;
  }

  /**
   * @param {Position} position
   * @param {string} note
   */
  goTo(position, note = "") {
    this.position = position;
    this.chosen.clear();
    this.hinted = undefined;
    this.note = note;
    this.#carryOn();
  }

  /** @param {number} move One of the chooser's. */
  play(move) {
    this.showing = null;
    this.chosen.set(this.game.data.moves[move].role, move);
    this.hinted = undefined;
    this.note = "";
    this.#carryOn();
  }

  undo() {
    const { earlier } = this;
    if (this.showing) this.showing.playing = false;
    if (earlier) this.goTo(earlier);
  }

  /** @param {Position} position */
  jumpTo(position) {
    this.showing = null;
    this.goTo(position);
  }

  /** @param {number[]} seats */
  seat(seats) {
    this.seats = seats;
    this.jumpTo(this.start);
  }

  /** @param {boolean} walking */
  walk(walking) {
    this.walking = walking;
    this.note = "";
    this.#carryOn();
  }

  hint() {
    const role = this.chooser;
    if (role !== undefined && !this.busy) this.#run(this.#findHint(role));
  }

  showSolution() {
    this.#run(this.#findSolution());
  }

  stepSolution() {
    if (!this.showing || !goesOn(this.position.survey)) return;
    this.showing.playing = false;
    this.#run(this.#move(0));
  }

  playSolution() {
    if (this.showing) this.showing.playing = !this.showing.playing;
    this.#carryOn();
  }

  closeSolution() {
    if (this.showing) this.jumpTo(this.showing.left);
  }

  /** @param {Position} position */
  #acting({ survey }) {
    return goesOn(survey) ? this.seats.filter((role) => !this.notation.waits(survey.legal[role])) : [];
  }

  /** Makes the next move, unless a person has to. */
  #carryOn() {
    const going = goesOn(this.position.survey);
    if (this.showing) {
      this.showing.playing &&= going;
      this.#run(this.showing.playing ? this.#move(SHOWING_MS) : null);
    } else if (!going || this.chooser !== undefined) {
      this.#run(null);
    } else if (this.chosen.size > 0) {
      this.#run(this.#move(0));
    } else {
      this.#run(this.walking ? null : this.#move(PAUSE_MS));
    }
  }

  /** @param {Task<void> | null} task */
  #run(task) {
    this.busy = task !== null;
    this.#runner.run(task);
    this.onChange();
  }

  /**
   * @param {number} pause The least time for the move, so that the one before it can be seen.
   * @returns {Task<void>}
   */
  *#move(pause) {
    const due = performance.now() + pause;
    const { position } = this;
    const moves = [];
    if (pause > 0) yield Math.min(pause, 250);
    for (const role of position.survey.legal.keys()) moves.push(this.chosen.get(role) ?? (yield* this.#choose(role)));
    if (pause > 0) yield Math.max(1, due - performance.now());
    this.goTo(position.after(moves));
  }

  /**
   * @param {number} role
   * @returns {Task<number>}
   */
  *#choose(role) {
    const legal = this.position.survey.legal[role];
    const slips = this.gentle && !this.showing && this.random.fraction() < GENTLE_SLIPS;
    if (legal.length === 1 || role === this.game.data.chance || slips) return this.random.pick(legal);
    const advice = yield* this.adviser.advise(this.position, role, !this.game.isPuzzle);
    return advice && advice.move >= 0 ? advice.move : this.random.pick(legal);
  }

  /**
   * @param {number} role
   * @returns {Task<void>}
   */
  *#findHint(role) {
    this.note = "Looking for a good move…";
    const advice = yield* this.adviser.advise(this.position, role, false);
    const useful = advice && (!this.game.isPuzzle || (advice.goal && advice.distance));
    this.hinted = useful ? advice.move : undefined;
    this.note = hintText(this.game, advice, useful ? moveText(this.position, this.viewer, advice.move) : "");
    this.#run(null);
  }

  /**
   * A puzzle's solution goes on from the latest position from which one is known.
   * @returns {Task<void>}
   */
  *#findSolution() {
    const left = this.position;
    const going = goesOn(left.survey);
    /** @type {Position | undefined} */
    let from = going ? left : this.start;
    if (this.game.isPuzzle) {
      this.note = "Looking for a solution…";
      yield* this.adviser.advise(from, 0, false);
      const latestFirst = from.line().reverse();
      from = latestFirst.find((position) => this.adviser.canSolve(position));
    }
    if (!from) {
      this.goTo(left, "No solution is known.");
      return;
    }
    this.showing = { left, from, playing: false };
    const back = `No win is known from where you were, so this starts ${countMoves(left.ply - from.ply)} earlier.`;
    this.goTo(from, going && from !== left ? back : "");
  }
}
