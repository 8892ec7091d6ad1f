/* Traces a difference back to the rule that makes it. */
#ifndef FY_DESIGN_COMPARE_CAUSE_H
#define FY_DESIGN_COMPARE_CAUSE_H

#include "design/compare/comparer.h"
#include "game/position.h"

/* The line to a difference, as one game played it. */
typedef struct {
    fy_position position;
    FY_VECTOR(fy_term_vector) states; /* By ply. */
    fy_term_vector moves;             /* By ply, then the game's own role. */
} fy_course;

/* Sets the result's cause from its symptom. `courses` is by side. */
fy_status fy_trace_cause(fy_comparer *comparer, const fy_course *courses, fy_error *error);

/* renaming.c: what the other game would call a term. */

/* Of facts: from a name and an arity to a fact of the other game that has those which take their place. A kind that
 * both games have leads to NULL, and one with no counterpart is absent. */
typedef struct {
    fy_common_names *names;
    fy_map kinds[FY_SIDES];
    bool unlike; /* Each game has some kind with no counterpart. */
} fy_renaming;

/* Kinds of fact that only one game has are paired by how often they hold with the same arguments in the courses. Free
 * *renaming whatever the result. */
fy_status fy_guess_renaming(fy_renaming *renaming, fy_common_names *names, const fy_course *courses, fy_error *error);
void fy_renaming_free(fy_renaming *renaming);
bool fy_has_counterpart(const fy_renaming *renaming, size_t side, const fy_term *fact);
/* Both take a term of `side` to the other game. NULL when memory runs out. */
const fy_term *fy_carry_term(const fy_renaming *renaming, size_t side, const fy_term *term);
const fy_term *fy_carry_fact(const fy_renaming *renaming, size_t side, const fy_term *fact);

/* counterpart.c */

/* Sets *found to the rule of the other game's `relation` that most likely stands for `rule`, which is of `side`, and
 * fails to give `literal`; or to NULL if it seems to have none. */
fy_status fy_find_counterpart(fy_common_names *names, size_t side, const fy_rule *rule, const fy_relation *relation,
                              const fy_term *literal, const fy_rule **found, fy_error *error);

#endif
