/* Builds a circuit bit by bit while a job runs on the evaluator, so that a small job never waits for one, and a large
 * one loses no more time than building takes. The builder has a thread, but only to keep its place: it runs while the
 * job's own thread waits, for a number of steps that the job's work decides. So one seed still gives one result. */
#ifndef FY_GAME_HANDOVER_H
#define FY_GAME_HANDOVER_H

#include "game/engine.h"

typedef struct fy_handover fy_handover;

/* The options' start is borrowed, and their budget gives only the memory. NULL when memory runs out. */
fy_handover *fy_handover_new(const fy_game *game, const fy_engine_options *options);
void fy_handover_free(fy_handover *handover); /* Accepts NULL. */

/* Work counts only between these two. A job whose `budget` has nearly run out is not made to start again. */
void fy_handover_begin_job(fy_handover *handover, const fy_budget *budget);
void fy_handover_end_job(fy_handover *handover);

/* Any thread of the job reports its steps, and may be kept while the builder catches up. True if the job should now
 * move to the circuit. */
bool fy_handover_work(fy_handover *handover, uint64_t steps);

/* Whether building has ended without a circuit. If so, *why says what stood in the way. */
bool fy_handover_failed(fy_handover *handover, fy_error *why);

/* Finishes building, and hands over the engine; or NULL if there is no circuit. */
fy_status fy_handover_take(fy_handover *handover, const fy_budget *budget, fy_engine **engine, fy_error *error);

#endif
