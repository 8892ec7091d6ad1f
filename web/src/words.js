// What the page says. In a game with secrets, all of it is made from what the viewer knows.
import { goesOn, WIN } from "./game.js";

/** @import { Game } from "./game.js" */
/** @import { Notation } from "./notation.js" */
/** @import { Position } from "./position.js" */
/** @import { Value } from "./table.js" */

/** @param {number} count */
export const countMoves = (count) => (count === 1 ? "1 move" : `${count} moves`);

/**
 * @param {Position} position
 * @param {number} viewer
 * @param {number} move One that is legal there.
 */
export function moveText(position, viewer, move) {
  const { moves, labels } = position.game.data;
  const known = position.sight(viewer).labels;
  const label = known.get(move) ?? -1;
  if (label < 0) return moves[move].text;
  const shared = position.survey.legal[moves[move].role].some((other) => other !== move && known.get(other) === label);
  return shared ? `${labels[label]} (${moves[move].text})` : labels[label];
}

/**
 * A joint move, without the roles that only wait.
 * @param {Notation} notation
 * @param {Position} position
 * @param {number} viewer
 * @param {number[]} moves
 */
export function jointMoveText(notation, position, viewer, moves) {
  const { roles, chance, secret } = position.game.data;
  const acting = [...roles.keys()].filter(
    (role) => (!secret || role === viewer) && !notation.waits(position.survey.legal[role]),
  );
  /** @param {number} role */
  const who = (role) => (roles.length === 1 || secret ? "" : `${role === chance ? "chance" : roles[role]}: `);
  return acting.map((role) => who(role) + moveText(position, viewer, moves[role])).join(", ");
}

/**
 * How a position was reached.
 * @param {Notation} notation
 * @param {Position} position
 * @param {number} viewer
 */
export function stepText(notation, { previous, moves, percepts, game }, viewer) {
  if (!previous) return "";
  const seen = (percepts[viewer] ?? []).map((percept) => game.data.percepts[percept]).join(", ");
  const parts = [jointMoveText(notation, previous, viewer, moves), seen && `you see: ${seen}`];
  return parts.filter(Boolean).join("; ") || (game.data.secret ? "you see nothing" : "all wait");
}

/**
 * @param {Game} game
 * @param {number[]} goals
 */
export function scoreText({ players, data }, goals) {
  if (players.length === 1) return `Score ${goals[players[0]]}`;
  return players.map((role) => `${data.roles[role]} ${goals[role]}`).join(" · ");
}

/**
 * @param {Position} position
 * @param {number[]} seats The roles that people play.
 * @returns {{ headline: string, detail: string, mood: "won" | "lost" | "level" } | null} Null while play goes on.
 */
export function endingOf({ game, survey, ply }, seats) {
  if (goesOn(survey)) return null;
  if (!survey.goals) {
    const detail = survey.escaped
      ? "The game has gone beyond what this page can follow. Undo, or start again."
      : "The rules leave no move here. Undo, or start again.";
    return { headline: "Play cannot go on", detail, mood: "level" };
  }
  const winners = game.winners(survey.goals);
  const detail = scoreText(game, survey.goals);
  const won = winners.some((role) => seats.includes(role));
  if (game.players.length === 1) {
    if (won) return { headline: game.isPuzzle ? `Solved in ${countMoves(ply)}` : "You win", detail, mood: "won" };
    return { headline: "Game over", detail, mood: survey.goals[game.players[0]] > 0 ? "level" : "lost" };
  }
  if (winners.length === 0) return { headline: "A draw", detail, mood: "level" };
  const names = winners.map((role) => game.data.roles[role]).join(" and ");
  const others = `${names} ${winners.length > 1 ? "win" : "wins"}`;
  return { headline: won && seats.length === 1 ? "You win" : others, detail, mood: won ? "won" : "lost" };
}

/**
 * @param {Game} game
 * @param {Advice | null} advice
 * @param {string} move Its text, or nothing if it has no move.
 */
export function hintText(game, advice, move) {
  if (!advice) return "No win was found from here. There may be none: try undoing some moves.";
  const { ground, goal, distance, probability = 1 } = advice;
  if (game.isPuzzle && !(goal && distance)) return "There is no win from here. Undo some moves, or start again.";
  if (ground === "guess" || goal === undefined) return `Try “${move}”. It looks best, though that is not proven.`;
  if (ground === "strategy") {
    const often = probability < 0.995 ? ` Best play makes it ${Math.round(100 * probability)}% of the time.` : "";
    return `Try “${move}”. It scores ${Math.round(goal)} on average.${often}`;
  }
  if (game.isPuzzle) {
    const result = goal >= WIN ? "a win" : `the best score that is left, ${goal},`;
    return `Try “${move}”. It leads to ${result} in ${countMoves(distance ?? 0)}.`;
  }
  return `Try “${move}”. With best play on all sides, you score ${goal}.`;
}

/**
 * As on an edge of ferry's own graphs.
 * @param {Value} value
 */
export function valueText({ goal, distance, trust }) {
  if (trust === "expected") return `${goal} on average`;
  if (trust === "unproven") return `${goal}?`;
  return distance === 0 ? `${goal}, no end` : `${goal} in ${distance}${trust === "exact" ? "" : "?"}`;
}
