import { html, setAttributes } from "./dom.js";
import { withColours } from "./looks.js";
import { apart, changedCells, isBlank } from "./picture.js";

/** @import { Picture } from "./picture.js" */

const SLIDE = { duration: 220, easing: "cubic-bezier(.3, .7, .3, 1)" };
const MOST_ANIMATED = 40;

/** @param {string} text */
const lettersIn = (text) => Math.max(...text.split(" ").map((word) => [...word].length));

/** Draws pictures of one game. */
export class Painter {
  /**
   * @param {BoardData} board
   * @param {boolean} usesAxes Whether the player needs the numbers of rows and columns. Other names are always shown.
   */
  constructor(board, usesAxes) {
    /** @param {string[]} names */
    const telling = (names) => usesAxes || names.some((name) => !/^-?\d+$/.test(name));
    this.board = board;
    this.looks = withColours(board.looks);
    this.namesRows = board.namesRows && telling(board.rows);
    this.namesColumns = board.namesColumns && telling(board.columns);
    this.wide = board.columns.length <= 4 && board.looks.some((look) => lettersIn(look.text) > 3);
    /** A view that draws its empty cells has none where it never draws anything. */
    this.drawn = board.looks.some(isBlank) ? new Set(board.marks.map((mark) => mark[0])) : null;
  }

  /** @param {string} kind */
  frame(kind) {
    const { rows, columns } = this.board;
    const style = `--rows:${rows.length};--columns:${columns.length};--aspect:${this.wide ? 1.45 : 1}`;
    return html("div", { class: kind, style });
  }

  /**
   * @param {HTMLElement} element
   * @param {Picture} picture
   * @param {number} cell
   */
  paint(element, picture, cell) {
    const looks = picture.cells[cell].map((look) => this.looks[look]);
    const tile = looks.find((look) => look.tile);
    const rest = looks.filter((look) => look !== tile);
    const unknown = picture.unknown.has(cell);
    const layers = [];
    if (tile) layers.push(this.#layer("tile", tile, rest.length > 0 ? "" : tile.text));
    if (rest.length > 0) {
      const piece = rest.find((look) => look.colour);
      const text = rest.map((look) => look.text).join(" ");
      layers.push(this.#layer(piece ? "piece" : text === "|" ? "rod" : "plain", piece ?? rest[0], text));
    }
    if (unknown && looks.length === 0) layers.push(this.#layer("unknown", { text: "?" }, "?"));
    element.replaceChildren(...layers);
    const gap = picture.gaps.has(cell) || (this.drawn !== null && !this.drawn.has(cell));
    element.classList.toggle("gap", gap && layers.length === 0);
    const content = [...looks.map((look) => look.text), ...(unknown ? ["hidden"] : [])].join(" ");
    return content || (gap ? "no cell" : "empty");
  }

  /**
   * A small copy that cannot be played on.
   * @param {Picture} picture
   */
  miniature(picture) {
    if (picture.cells.length === 0) return html("span", { class: "listing" }, picture.facts.join(", "));
    const frame = setAttributes(this.frame("board miniature"), { "aria-hidden": true });
    for (const cell of picture.cells.keys())
      this.paint(frame.appendChild(html("div", { class: "cell" })), picture, cell);
    return frame;
  }

  /**
   * @param {string} kind
   * @param {Look} look
   * @param {string} text
   */
  #layer(kind, { colour, ink }, text) {
    const texture = kind === "tile" && /^[#~]$/.test(text) ? " texture" : "";
    const style = `--letters:${lettersIn(text)}` + (colour ? `;--colour:${colour};--on:${ink}` : "");
    const label = html("span", { "data-initial": lettersIn(text) > 2 && [...text][0] }, text);
    return html("span", { class: kind + texture, style, "aria-hidden": true }, label);
  }
}

/** The board that is played on: a grid that takes the keyboard's focus as one stop. */
export class Board {
  /** @type {HTMLElement[]} */
  cells = [];
  /** @type {Picture | null} */
  #picture = null;
  /** @type {string[]} */
  #contents = [];
  #focus = 0;

  /**
   * @param {Painter} painter
   * @param {(cell: number) => void} onClick
   * @param {(cell: number | null) => void} onPoint
   */
  constructor(painter, onClick, onPoint) {
    const { rows, columns } = painter.board;
    /** @type {(role: string, name: string) => HTMLElement} */
    const header = (role, name) => html("div", { class: "name", role }, name);
    this.painter = painter;
    this.element = setAttributes(painter.frame(painter.namesRows ? "board named" : "board"), {
      role: "grid",
      "aria-label": "Board",
    });
    if (painter.namesColumns) {
      const corner = painter.namesRows ? [html("div", { role: "presentation" })] : [];
      this.element.append(
        html("div", { role: "row" }, ...corner, ...columns.map((name) => header("columnheader", name))),
      );
    }
    for (const name of rows) {
      const row = columns.map(() => html("div", { class: "cell", role: "gridcell", tabindex: -1 }));
      this.element.append(
        html("div", { role: "row" }, ...(painter.namesRows ? [header("rowheader", name)] : []), ...row),
      );
      this.cells.push(...row);
    }
    this.cells.forEach((element, cell) => {
      element.onclick = () => onClick(cell);
      element.onfocus = () => this.#setFocus(cell);
      element.onpointerenter = (event) => event.pointerType === "mouse" && onPoint(cell);
    });
    this.element.onpointerleave = () => onPoint(null);
    if (this.cells.length > 0) this.#setFocus(0);
  }

  /** @param {Picture} picture */
  draw(picture) {
    const before = this.#picture;
    if (picture === before) return;
    this.#picture = picture;
    this.#contents = this.cells.map((element, cell) => this.painter.paint(element, picture, cell));
    if (before && matchMedia("(prefers-reduced-motion: no-preference)").matches) this.#animate(before, picture);
  }

  /**
   * @param {"open" | "chosen" | "hinted" | "pointed" | "changed"} kind
   * @param {Iterable<number>} cells
   */
  mark(kind, cells) {
    const marked = new Set(cells);
    this.cells.forEach((element, cell) => element.classList.toggle(kind, marked.has(cell)));
  }

  /** Tells a screen reader what is in each cell, and how it is marked. */
  describe() {
    const { rows, columns } = this.painter.board;
    this.cells.forEach((element, cell) => {
      const place = `row ${rows[Math.floor(cell / columns.length)]}, column ${columns[cell % columns.length]}`;
      const playable = element.classList.contains("open") ? ", playable" : "";
      setAttributes(element, {
        "aria-label": `${this.#contents[cell]}, ${place}${playable}`,
        "aria-selected": element.classList.contains("chosen"),
      });
    });
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key was the board's.
   */
  press(key) {
    if (!this.element.contains(document.activeElement)) return false;
    const width = this.painter.board.columns.length;
    const column = this.#focus % width;
    const steps = new Map([
      ["ArrowUp", -width],
      ["ArrowDown", width],
      ["ArrowLeft", column > 0 ? -1 : 0],
      ["ArrowRight", column < width - 1 ? 1 : 0],
    ]);
    const step = steps.get(key);
    if (step !== undefined) this.cells[this.#focus + step]?.focus();
    else if (key === "Enter" || key === " ") this.cells[this.#focus].click();
    else return false;
    return true;
  }

  /** @param {number} cell */
  #setFocus(cell) {
    this.cells[this.#focus].tabIndex = -1;
    this.cells[cell].tabIndex = 0;
    this.#focus = cell;
  }

  /**
   * What has come into a cell slides there from the nearest that has lost its like, or else grows in place.
   * @param {Picture} before
   * @param {Picture} after
   */
  #animate(before, after) {
    const changed = changedCells(before, after);
    if (changed.length > MOST_ANIMATED) return;
    const sources = new Set(changed);
    for (const cell of changed) {
      const look = after.cells[cell].find((each) => !before.cells[cell].includes(each));
      const layer = this.cells[cell].lastElementChild;
      if (look === undefined || !layer || !this.painter.looks[look].colour) continue;
      const [source] = [...sources]
        .filter((other) => before.cells[other].includes(look) && !after.cells[other].includes(look))
        .sort((one, other) => apart(this.painter.board, one, cell) - apart(this.painter.board, other, cell));
      sources.delete(source);
      const [from, to] = [this.cells[source ?? cell], this.cells[cell]].map((each) => each.getBoundingClientRect());
      const transform = source === undefined ? "scale(.4)" : `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
      layer.animate({ transform: [transform, "none"] }, SLIDE);
      this.cells[cell].animate({ zIndex: [1, 1] }, SLIDE);
    }
  }
}
