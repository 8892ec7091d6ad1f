import { Board, Painter } from "./board.js";
import { Controls } from "./controls.js";
import { byId, html, replaceButtons, setAttributes, setText } from "./dom.js";
import { goesOn } from "./game.js";
import { Graph } from "./graph.js";
import { isArrow, signOf } from "./keys.js";
import { changedCells } from "./picture.js";
import { endingOf, stepText } from "./words.js";

/** @import { Match } from "./match.js" */
/** @import { Position } from "./position.js" */

/** Keeps page.html in step with a match, and passes on what the player does. */
export class Screen {
  /** @type {Graph | null} */
  #graph = null;
  /**
   * The positions that the log has a line for.
   * @type {Position[]}
   */
  #logged = [];

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    this.controls = new Controls(match);
    this.painter = new Painter(match.game.data.board, match.notation.usesAxes);
    this.board = new Board(
      this.painter,
      (cell) => this.#click(cell),
      (cell) => this.#point(cell),
    );
    if (this.board.cells.length > 0) byId("table").prepend(this.board.element);
  }

  draw() {
    const { match } = this;
    if (this.controls.position !== match.position || this.controls.role !== match.chooser) {
      this.controls = new Controls(match);
    }
    this.#drawStatus();
    this.#drawBoard();
    this.#drawMoves();
    this.#drawButtons();
    this.#drawLog();
    const { table } = match.game;
    if (table && match.walking) {
      this.#graph ??= new Graph(table, match.notation, this.painter, (position) => match.jumpTo(position));
      this.#graph.draw(match.position);
    }
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether it meant anything.
   */
  press(key) {
    const { match, controls } = this;
    const move = controls.moveOf(key);
    if (move !== undefined) this.#play(move);
    else if (key === "Backspace") match.undo();
    else if (key === "?") match.hint();
    else if (key === "Escape") this.#select([]);
    // An arrow that runs into a wall must not scroll the page.
    else return (isArrow(key) && controls.steered.length > 0) || this.board.press(key);
    return true;
  }

  /** @param {number} move */
  #play(move) {
    this.controls.clicks = [];
    this.match.play(move);
  }

  /** @param {number[]} clicks */
  #select(clicks) {
    this.controls.clicks = clicks;
    this.draw();
  }

  /** @param {number} cell */
  #click(cell) {
    const { move, clicks } = this.controls.effectOf(cell);
    if (move === undefined) this.#select(clicks);
    else this.#play(move);
  }

  /** @param {number | null} cell */
  #point(cell) {
    const { controls } = this;
    const open = cell !== null && controls.openCells.has(cell);
    const cells = open ? [cell, ...controls.cellsOf(controls.effectOf(cell).move)] : [];
    this.board.mark("pointed", cells);
  }

  #headline() {
    const { game, seats, chooser, showing, position, walking } = this.match;
    if (showing) return game.isPuzzle ? "The solution" : "Best play";
    if (chooser !== undefined) return seats.length > 1 ? `${game.data.roles[chooser]} to move` : "Your move";
    if (walking) return "Walking the graph";
    if (game.data.secret) return "Waiting for the others…";
    const role = position.survey.legal.findIndex((legal, other) => legal.length > 1 && !seats.includes(other));
    return role < 0
      ? "Playing on…"
      : role === game.data.chance
        ? "Chance decides…"
        : `${game.data.roles[role]} is thinking…`;
  }

  #drawStatus() {
    const { position, seats, notation, viewer, note, showing, busy } = this.match;
    const ending = endingOf(position, seats);
    const last = stepText(notation, position, viewer);
    const unsure = position.belief(viewer).complete ? "" : " Too much is hidden to draw the board: go by what you see.";
    const prompt = showing ? "Step through it, or make a move to take over." : this.controls.prompt + unsure;
    setAttributes(byId("stage"), { "data-mood": ending?.mood, "data-ply": position.ply, "data-busy": busy });
    setText(byId("headline"), ending?.headline ?? this.#headline());
    setText(byId("last"), last && `Move ${position.ply} · ${last}`);
    setText(byId("note"), note || (ending?.detail ?? prompt));
    byId("note").classList.toggle("told", note !== "");
  }

  #drawBoard() {
    const { board, controls } = this;
    const { position, viewer, hinted, game } = this.match;
    const { picture } = position.sight(viewer);
    const before = position.previous?.sight(viewer).picture ?? picture;
    board.draw(picture);
    board.mark("open", controls.openCells);
    board.mark("chosen", controls.chosenCells);
    board.mark("hinted", controls.cellsOf(hinted));
    board.mark("changed", game.isPuzzle ? [] : changedCells(before, picture));
    board.mark("pointed", []);
    board.element.classList.toggle("choosing", controls.clicks.length > 0);
    board.describe();
    const old = new Set(before.facts);
    byId("facts").replaceChildren(...picture.facts.map((fact) => html("li", { class: !old.has(fact) && "new" }, fact)));
  }

  #drawMoves() {
    const { controls, match } = this;
    const items = controls.offered.map((move) => {
      const key = controls.keys.get(move);
      const { term } = match.game.data.moves[move];
      const attributes = { class: move === match.hinted && "hinted", "aria-keyshortcuts": key, "data-term": term };
      const button = html("button", attributes, controls.textOf(move));
      if (key && signOf(key) !== controls.textOf(move))
        button.append(html("kbd", { "aria-hidden": true }, signOf(key)));
      button.onclick = () => this.#play(move);
      button.onmouseenter = () => this.board.mark("pointed", controls.cellsOf(move));
      button.onmouseleave = () => this.board.mark("pointed", []);
      return html("li", {}, button);
    });
    const letters = controls.legal.reduce((most, move) => Math.max(most, controls.textOf(move).length), 0);
    byId("moves").style.setProperty("--letters", String(letters));
    replaceButtons(byId("moves"), items);
  }

  /** A button that is not disabled in earnest keeps the keyboard's focus. */
  #drawButtons() {
    const { earlier, chooser, showing, position } = this.match;
    const going = goesOn(position.survey);
    const able = { undo: earlier, back: earlier, restart: position.previous, next: going, run: going };
    for (const [id, can] of Object.entries({ ...able, hint: chooser !== undefined })) {
      setAttributes(byId(id), { "aria-disabled": !can });
    }
    const [shown, other] = showing ? [byId("stepper"), byId("tools")] : [byId("tools"), byId("stepper")];
    const focused = other.contains(document.activeElement);
    shown.hidden = false;
    other.hidden = true;
    if (focused) byId(showing ? "next" : "solve").focus();
    setText(byId("run-text"), showing?.playing ? "Pause" : "Play");
  }

  #drawLog() {
    const { position, notation, viewer, game } = this.match;
    const log = byId("log");
    const line = position.line().slice(1);
    while (this.#logged.length > 0 && this.#logged.at(-1) !== line[this.#logged.length - 1]) {
      this.#logged.pop();
      log.lastElementChild?.remove();
    }
    log.append(...line.slice(this.#logged.length).map((at) => html("li", {}, stepText(notation, at, viewer))));
    this.#logged = line;
    log.scrollTop = log.scrollHeight;
    // The record has everyone's moves, so it would give secrets away while they still matter.
    byId("save").hidden = line.length === 0 || (game.data.secret && goesOn(position.survey));
  }
}
