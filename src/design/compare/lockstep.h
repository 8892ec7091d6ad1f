/* Plays batches of pairs of states, one from each game, and notices where the games disagree. */
#ifndef FY_DESIGN_COMPARE_LOCKSTEP_H
#define FY_DESIGN_COMPARE_LOCKSTEP_H

#include "design/compare/comparer.h"
#include "game/machine.h"

#define FY_ALL_AGREE SIZE_MAX

typedef struct {
    fy_machine *machine;
    size_t words;
    fy_u64_vector states; /* The batch. */
    fy_survey survey;
    fy_u64_vector sources, children; /* By queued move. */
    fy_u32_vector moves;
    fy_term_vector percepts, terms;
    fy_int_vector goals;
} fy_lockstep_side;

typedef struct {
    fy_comparer *comparer;
    fy_lockstep_side sides[FY_SIDES];
    size_t count, queued;
    fy_u32_vector partners; /* The new game's move for each in the old game's survey. */
    /* The first pair or queued move of the latest call at which the games disagree, or a rule raised an error. */
    size_t culprit;
} fy_lockstep;

/* Free *lockstep whatever the result. */
fy_status fy_lockstep_start(fy_lockstep *lockstep, fy_comparer *comparer, fy_error *error);
void fy_lockstep_free(fy_lockstep *lockstep);

/* Makes room for a batch, whose states the caller then sets. False when memory runs out. */
bool fy_lockstep_resize(fy_lockstep *lockstep, size_t count);
void fy_lockstep_set(fy_lockstep *lockstep, size_t side, size_t pair, const uint64_t *state);
/* Compares the batch's endings, goals and legal moves. */
fy_status fy_lockstep_survey(fy_lockstep *lockstep, fy_error *error);

/* Queues a joint move in a surveyed pair that agrees. `picks` gives each role's place in the old survey's moves. False
 * when memory runs out. */
bool fy_lockstep_queue(fy_lockstep *lockstep, size_t pair, const uint32_t *picks);
/* Plays the queue, and compares what the roles see. The caller empties it. */
fy_status fy_lockstep_advance(fy_lockstep *lockstep, fy_error *error);

static inline const uint64_t *fy_lockstep_child(const fy_lockstep *lockstep, size_t side, size_t move) {
    return lockstep->sides[side].children.items + move * lockstep->sides[side].words;
}

/* Gives the verdict on the culprit, once the result has the line to it. `status` is that of the call. */
static inline void fy_lockstep_convict(const fy_lockstep *lockstep, fy_status status, fy_compare_method method) {
    fy_give_verdict(lockstep->comparer, status == FY_OK ? FY_GAMES_DIFFERENT : FY_GAMES_BROKEN, method);
}

#endif
