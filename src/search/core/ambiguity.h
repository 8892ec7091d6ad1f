/* An ending that gives one role several goals has no value. Play takes the highest, but nothing is proven from that. */
#ifndef FY_SEARCH_CORE_AMBIGUITY_H
#define FY_SEARCH_CORE_AMBIGUITY_H

#include "game/machine.h"
#include "game/position.h"

/* Whether a survey has such an ending. */
bool fy_has_ambiguous(const fy_survey *survey);

/* FY_INVALID, naming two rules that disagree, if the position is such an ending. */
fy_status fy_refuse_ambiguous(fy_position *position, fy_error *error);
/* The same for a surveyed batch. */
fy_status fy_refuse_ambiguous_in(const fy_engine *engine, const uint64_t *states, const fy_survey *survey,
                                 fy_error *error);

#endif
