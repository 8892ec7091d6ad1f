// The state graph of a table: a map of all of it if it is small, and the moves from the position in hand.
import { byId, html, replaceButtons, svg } from "./dom.js";
import { WIN } from "./game.js";
import { picturesOf } from "./notation.js";
import { jointMoveText, scoreText, valueText } from "./words.js";

/** @import { Painter } from "./board.js" */
/** @import { Notation } from "./notation.js" */
/** @import { Position } from "./position.js" */
/** @import { Edge, Table } from "./table.js" */

/** @typedef {{ x: number, y: number }} Point */

const MOST_MAPPED_STATES = 1000;
const MOST_MAPPED_EDGES = 6000;
const MOST_CARDS = 60;
const MOST_LABELS = 4;
const MAP = { width: 980, height: 380, margin: 36 };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * An edge bends to its left, so that the way back has a line of its own.
 * @param {Point} from
 * @param {Point} to
 * @param {number} gap How far short of the end it stops.
 */
function curve(from, to, gap) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  if (length === 0) return `M${from.x} ${from.y}c-22-30 22-30 ${gap / 2} ${-gap}`;
  const bend = dx > 0 ? 0.06 : 0.22;
  const end = { x: to.x - (dx * gap) / length, y: to.y - (dy * gap) / length };
  return `M${from.x} ${from.y}Q${from.x + dx / 2 + dy * bend} ${from.y + dy / 2 - dx * bend} ${end.x} ${end.y}`;
}

export class Graph {
  /**
   * The edge by which each state is first reached, and the state that it leaves.
   * @type {{ parent: number, edge: Edge }[]}
   */
  #ways = [];
  /** @type {Point[]} */
  #points = [];
  #radius = 0;
  #overlay = svg("g", { class: "overlay" });
  /** @type {Position | null} */
  #position = null;

  /**
   * @param {Table} table
   * @param {Notation} notation
   * @param {Painter} painter
   * @param {(position: Position) => void} onWalk
   */
  constructor(table, notation, painter, onWalk) {
    this.table = table;
    this.game = notation.game;
    this.notation = notation;
    this.painter = painter;
    this.onWalk = onWalk;
    const edges = table.rows.reduce((sum, row) => sum + (row.length - 2) / 3, 0);
    const mapped = table.rows.length <= MOST_MAPPED_STATES && edges <= MOST_MAPPED_EDGES;
    byId("graph-size").textContent = `${table.rows.length.toLocaleString()} states, ${edges.toLocaleString()} moves.`;
    byId("map").hidden = byId("legend").hidden = !mapped;
    if (mapped) this.#drawMap();
  }

  /** @param {Position} position */
  draw(position) {
    if (position === this.#position) return;
    this.#position = position;
    const edges = this.table.edges(position.state);
    const pictures = picturesOf(
      this.game,
      edges.slice(0, MOST_CARDS).map((edge) => edge.child),
    );
    const cards = pictures.map((picture, i) => this.#card(position, edges[i], this.painter.miniature(picture)));
    if (edges.length > MOST_CARDS) cards.push(html("li", {}, `and ${edges.length - MOST_CARDS} more`));
    if (position.previous) cards.unshift(this.#backCard(position.previous));
    replaceButtons(byId("edges"), cards);
    if (this.#points.length > 0) this.#drawOverlay(position);
  }

  /** @param {Position} previous */
  #backCard(previous) {
    const picture = this.painter.miniature(previous.sight(0).picture);
    const button = html("button", { class: "card back" }, picture, html("span", {}, "Step back"));
    button.onclick = () => this.onWalk(previous);
    return html("li", {}, button);
  }

  /**
   * @param {Position} position
   * @param {Edge} edge
   * @param {HTMLElement} picture
   */
  #card(position, { moves, value, child }, picture) {
    const goals = this.table.goals(child);
    const whose = value && this.game.players.length > 1 ? `${this.game.data.roles[value.role]}: ` : "";
    const worth = value ? whose + valueText(value) : goals && scoreText(this.game, goals);
    const button = html(
      "button",
      { class: value?.best ? "card best" : "card" },
      picture,
      html("span", {}, jointMoveText(this.notation, position, 0, moves)),
      html("span", { class: "worth" }, `${worth ?? ""}${value?.best ? " · best" : ""}`),
    );
    button.onclick = () => this.onWalk(position.after(moves));
    return html("li", {}, button);
  }

  /** The states by their distance from the start. */
  #layers() {
    const depths = [0];
    const layers = [[0]];
    for (const parent of this.table.rows.keys()) {
      for (const edge of this.table.edges(parent)) {
        if (depths[edge.child] !== undefined) continue;
        depths[edge.child] = depths[parent] + 1;
        this.#ways[edge.child] = { parent, edge };
        (layers[depths[edge.child]] ??= []).push(edge.child);
      }
    }
    return layers;
  }

  #drawMap() {
    const layers = this.#layers();
    const widest = Math.max(...layers.map((layer) => layer.length));
    const across = clamp(MAP.width / layers.length, 44, 150);
    const height = widest * clamp(MAP.height / widest, 7, 52);
    this.#radius = clamp(height / widest / 2 - 1.5, 3, 9);
    layers.forEach((layer, depth) => {
      const down = Math.min(height / layer.length, 52);
      layer.forEach((state, i) => {
        const y = MAP.margin + height / 2 + (i - (layer.length - 1) / 2) * down;
        this.#points[state] = { x: 2 * MAP.margin + depth * across, y };
      });
    });
    const lines = this.#points.flatMap((point, state) =>
      this.table.edges(state).map((edge) => curve(point, this.#points[edge.child], 0)),
    );
    const size = { width: 4 * MAP.margin + (layers.length - 1) * across, height: 2 * MAP.margin + height };
    const arrow = {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 6,
      refY: 4,
      markerWidth: 5,
      markerHeight: 5,
      orient: "auto",
    };
    const map = svg(
      "svg",
      { ...size, role: "img", "aria-label": "A map of the states. The buttons below walk through it." },
      svg("marker", arrow, svg("path", { d: "M0 0 8 4 0 8z" })),
      svg("path", { class: lines.length > 400 ? "lines dense" : "lines", d: lines.join("") }),
      ...this.#points.map((point, state) => this.#node(point, state)),
      this.#overlay,
    );
    byId("map").replaceChildren(map);
    for (const key of byId("legend").children) {
      const kind = key.className;
      key.toggleAttribute("hidden", !map.querySelector(`.${kind}`));
      const winner = this.game.data.roles[this.game.players[0]];
      if (this.game.players.length > 1 && (kind === "win" || kind === "loss")) key.append(` for ${winner}`);
    }
  }

  /** @param {number} state */
  #kindOf(state) {
    const goals = this.table.goals(state);
    if (!goals) {
      const lost = this.table
        .edges(state)
        .every(({ value }) => value && value.goal < WIN && value.trust !== "unproven");
      return this.game.isPuzzle && lost ? "lost" : "going";
    }
    const winners = this.game.winners(goals);
    if (winners.includes(this.game.players[0])) return "win";
    return winners.length > 0 || this.game.players.length === 1 ? "loss" : "draw";
  }

  /**
   * @param {Point} point
   * @param {number} state
   */
  #node({ x, y }, state) {
    const r = this.#radius;
    const kind = this.#kindOf(state);
    const shape = { x: x - r, y: y - r, width: 2 * r, height: 2 * r, rx: kind === "loss" || kind === "draw" ? 1.5 : r };
    const node = svg("rect", { ...shape, class: `node ${kind}` });
    node.onclick = () => this.#walkTo(state);
    return node;
  }

  /** @param {number} state */
  #walkTo(state) {
    if (!this.#position) return;
    const edge = this.table.edges(this.#position.state).find(({ child }) => child === state);
    const line = [];
    for (let at = state; at > 0; at = this.#ways[at].parent) line.unshift(this.#ways[at].edge.moves);
    const start = this.#position.line()[0];
    this.onWalk(edge ? this.#position.after(edge.moves) : line.reduce((at, moves) => at.after(moves), start));
  }

  /** @param {Position} position */
  #drawOverlay(position) {
    const trail = position.line().map(({ state }) => this.#points[Number(state)]);
    const here = trail[trail.length - 1];
    const edges = this.table.edges(position.state);
    const arrows = edges.map(({ child, value }) =>
      svg("path", { class: value?.best ? "way best" : "way", d: curve(here, this.#points[child], this.#radius + 4) }),
    );
    const labels = edges.flatMap(({ child, value }) => {
      const { x, y } = this.#points[child];
      return value && edges.length <= MOST_LABELS
        ? [svg("text", { x, y: y - this.#radius - 6 }, valueText(value))]
        : [];
    });
    this.#overlay.replaceChildren(
      svg("path", {
        class: "trail",
        d: trail
          .slice(1)
          .map((to, i) => curve(trail[i], to, 0))
          .join(""),
      }),
      ...arrows,
      svg("circle", { class: "here", cx: here.x, cy: here.y, r: this.#radius + 2 }),
      ...labels,
    );
    byId("map").scrollTo(here.x - byId("map").clientWidth / 2, here.y - byId("map").clientHeight / 2);
  }
}
