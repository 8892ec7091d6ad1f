/* An ending that gives one role several goals has no value. Play takes the highest, but nothing is proven from that. */
#ifndef FY_SEARCH_CORE_AMBIGUITY_H
#define FY_SEARCH_CORE_AMBIGUITY_H

#include "game/machine.h"
#include "game/position.h"

/* The first such ending among a survey's states, or SIZE_MAX. */
size_t fy_first_ambiguous(const fy_survey *survey, size_t roles);

/* FY_INVALID, naming two rules that disagree, if the position is such an ending. */
fy_status fy_refuse_ambiguous(fy_position *position, fy_error *error);
/* The same for a packed state. */
fy_status fy_refuse_ambiguous_state(const fy_engine *engine, const uint64_t *state, fy_error *error);

#endif
