/* Many games at once, in the caller's arrays. The conventions are those of <ferry/ferry.h>.
 *
 * Arrays are dense, and "by game, then role" means that of `int32_t moves[games][roles]`. A role is an index into
 * ferry_game_roles. Where a call takes `which`, it acts on the games that are true there, or on all if it is NULL. */
#ifndef FERRY_BATCH_H
#define FERRY_BATCH_H

#include <ferry/ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Numberings ---- */

/* The facts and moves that can occur in play from one state, and the circuit that plays it. Each list is sorted, and a
 * term's number is its index. One version of ferry gives the same rules the same numbers on every run and machine.
 * A numbering does not change, so threads may share it. Free it after its batches. */
typedef struct ferry_numbering ferry_numbering;

/* The machine gives its time limit and its cancel function, but no limit on memory, and is not retained.
 * FERRY_OPTION_DEPTH is how many moves to cover if new facts keep coming, as with a counter; 0 means 1,024.
 * Without a circuit, or under FERRY_ENGINE_RULES, the rules' base/1 and input/2 give the numbers and batches run on the
 * evaluator. FERRY_ERR_LIMIT says why if neither way is open. */
FERRY_API ferry_status ferry_numbering_new(ferry_machine *machine, const ferry_state *start,
                                           ferry_numbering **numbering, ferry_error *error);
FERRY_API void ferry_numbering_free(ferry_numbering *numbering);

/* FERRY_ENGINE_CIRCUIT or FERRY_ENGINE_RULES. */
FERRY_API ferry_engine ferry_numbering_engine(const ferry_numbering *numbering);

FERRY_API ferry_terms ferry_numbered_facts(const ferry_numbering *numbering);
/* None for a role that there is not. */
FERRY_API ferry_terms ferry_numbered_moves(const ferry_numbering *numbering, size_t role);
/* What ferry_batch_observe tells of: the role's percepts in a game with `sees`, and otherwise the facts. */
FERRY_API ferry_terms ferry_numbered_observations(const ferry_numbering *numbering, size_t role);

/* ---- Batches ---- */

/* A batch belongs to one thread at a time. */
typedef struct ferry_batch ferry_batch;

#define FERRY_NO_MOVE (-1)

/* Every game begins at the numbering's start. The same seed and calls give the same games on every machine. */
FERRY_API ferry_status ferry_batch_new(const ferry_numbering *numbering, size_t games, uint64_t seed,
                                       ferry_batch **batch, ferry_error *error);
FERRY_API void ferry_batch_free(ferry_batch *batch);

/* As ferry_set_cancel. */
FERRY_API void ferry_batch_set_cancel(ferry_batch *batch, bool (*cancelled)(void *context), void *context);
FERRY_API void ferry_batch_set_seed(ferry_batch *batch, uint64_t seed);

/* Puts games back at the start. */
FERRY_API void ferry_batch_reset(ferry_batch *batch, const bool *which);

/* Plays `moves`, which are numbers by game, then role. A game that is over stays as it is, and its moves are not read.
 * Nor are those of `random`, which are rolled here.
 * A failure changes no game. It is FERRY_ERR_INVALID for a move that is not legal or an error in the rules, and
 * FERRY_ERR_LIMIT if play comes to a fact or move that has no number. The message names the game. */
FERRY_API ferry_status ferry_batch_step(ferry_batch *batch, const int32_t *moves, const bool *which,
                                        ferry_error *error);
/* The game that the latest step failed on, or SIZE_MAX if none was to blame. */
FERRY_API size_t ferry_batch_failed_game(const ferry_batch *batch);

/* By game, then the role's move. A game that is over has none. */
FERRY_API ferry_status ferry_batch_legal(const ferry_batch *batch, size_t role, bool *legal, ferry_error *error);
/* By game, then ferry_numbered_observations. With `sees`, these are the percepts of the game's latest step. */
FERRY_API ferry_status ferry_batch_observe(const ferry_batch *batch, size_t role, bool *seen, ferry_error *error);
/* By game: whether it is over, because it is terminal or stuck. */
FERRY_API void ferry_batch_terminal(const ferry_batch *batch, bool *over);
/* By game: whether some role has no move, though the rules do not call the state terminal. */
FERRY_API void ferry_batch_stuck(const ferry_batch *batch, bool *stuck);
/* By game, then role: as ferry_goal once the game is over, and until then 0. */
FERRY_API void ferry_batch_goals(const ferry_batch *batch, int32_t *goals);

/* ---- Random play ---- */

/* By game, then role: a legal move, each with the same chance, or FERRY_NO_MOVE if the game is over. */
FERRY_API void ferry_batch_random_moves(ferry_batch *batch, int32_t *moves);

/* Plays at random until every game is over, or for `most_steps`, and says in *steps how many it made. Each step is
 * recorded in those of the arrays that are not NULL: in `facts` what ferry_batch_facts gave before it, and in `moves`
 * what ferry_batch_last_moves gave after it. The steps before a failure stand. */
FERRY_API ferry_status ferry_batch_play_out(ferry_batch *batch, size_t most_steps, bool *facts, int32_t *moves,
                                            size_t *steps, ferry_error *error);

/* ---- The referee's view, which shows what `sees` hides ---- */

/* By game, then fact. */
FERRY_API void ferry_batch_facts(const ferry_batch *batch, bool *facts);
/* By game, then role: the moves of the latest step, with the rolls of `random`. FERRY_NO_MOVE for a game that had no
 * part in it, or has been reset since. */
FERRY_API void ferry_batch_last_moves(const ferry_batch *batch, int32_t *moves);
/* One game's position, for the calls of <ferry/ferry.h>. */
FERRY_API ferry_status ferry_batch_state(const ferry_batch *batch, size_t game, ferry_state **state,
                                         ferry_error *error);

#ifdef __cplusplus
}
#endif

#endif
