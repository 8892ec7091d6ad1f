// What a role can work out from its own moves, its percepts, its legal moves and the final scores. Nothing here reads
// more of the true position than that, so whatever is drawn or chosen from a belief gives no secret away.
import { goesOn, sameNumbers } from "./game.js";
import { Random } from "./random.js";

/** @import { Game } from "./game.js" */

/**
 * @typedef {object} Belief
 * @property {State[]} states Those that the role may be in.
 * @property {boolean} complete Otherwise they are a sample, which may be empty.
 */

/**
 * @typedef {object} Observation
 * @property {number} role
 * @property {number} move
 * @property {number[]} percepts
 * @property {number[]} legal After the move.
 * @property {number[] | null} goals
 */

const MOST_STATES = 5000;
const MOST_TRIES = 40000;
const SAMPLED_TRIES = 4000;

/**
 * @param {number[][]} legal By role.
 * @returns {number[][]}
 */
function jointMovesOf(legal) {
  return legal.reduce(
    (/** @type {number[][]} */ starts, moves) => starts.flatMap((start) => moves.map((move) => [...start, move])),
    [[]],
  );
}

/**
 * The ways in which the latest move may have been made: all of them, unless they are too many.
 * @param {Game} game
 * @param {Belief} belief
 * @param {Observation} seen
 */
function waysOn(game, belief, seen) {
  const choices = game.rules
    .survey(belief.states)
    .map((survey, i) => ({ state: belief.states[i], survey }))
    .filter(({ survey }) => goesOn(survey))
    .map(({ state, survey }) => ({
      state,
      legal: survey.legal.map((own, r) => (r === seen.role ? [seen.move] : own)),
    }));
  const count = choices.reduce((sum, { legal }) => sum + legal.reduce((ways, moves) => ways * moves.length, 1), 0);
  if (count <= MOST_TRIES) {
    const ways = choices.flatMap(({ state, legal }) => jointMovesOf(legal).map((moves) => ({ state, moves })));
    return { ways, complete: belief.complete };
  }
  const random = new Random(1);
  const ways = Array.from({ length: SAMPLED_TRIES }, () => {
    const { state, legal } = random.pick(choices);
    return { state, moves: legal.map((moves) => random.pick(moves)) };
  });
  return { ways, complete: false };
}

/**
 * @param {Game} game
 * @param {Belief} belief
 * @param {Observation} seen
 * @returns {Belief}
 */
export function beliefAfter(game, belief, seen) {
  const { ways, complete } = waysOn(game, belief, seen);
  const outcomes = game.rules.advance(
    ways.map((way) => way.state),
    ways.map((way) => way.moves),
  );
  const fitting = outcomes.filter((outcome) => sameNumbers(outcome.percepts[seen.role], seen.percepts));
  const children = [...new Set(fitting.map((outcome) => outcome.state))];
  const surveys = game.rules.survey(children);
  const states = children.filter((_, i) => {
    const { legal, goals } = surveys[i];
    if (!goals || !seen.goals) return !goals && !seen.goals && sameNumbers(legal[seen.role], seen.legal);
    return game.players.every((role) => goals[role] === seen.goals?.[role]);
  });
  // A state that is wrongly left out would make the rest seem surer than they are.
  const escaped = outcomes.some((outcome) => outcome.escaped) || surveys.some((survey) => survey.escaped);
  return { states: states.slice(0, MOST_STATES), complete: complete && !escaped && states.length <= MOST_STATES };
}
