/* The indexes over the facts of a state, in play. Most facts recur from one state to the next, so each fact's rows are
 * made when it is first seen, and kept. A new state only links the rows of its facts to their calls. */
#ifndef FY_EVAL_FACT_INDEX_H
#define FY_EVAL_FACT_INDEX_H

#include "base/map.h"
#include "eval/table.h"
#include "plan/plan.h"

/* A procedure's `indexed_at` while it is served from here. */
#define FY_ALWAYS_INDEXED UINT64_MAX

/* A zeroed one is empty. */
typedef struct {
    fy_table table; /* A call of any fact that was seen has a row, but only the current facts answer it. */
    FY_VECTOR(fy_procedure *) procedures;
    fy_map seen; /* By fact. */
    FY_VECTOR(struct fy_seen_fact *) current;
} fy_fact_index;

/* Makes these the current facts, and fills `rows` with true(Fact) for each. `scratch` has room for two values of each
 * variable of a pattern. Both are false when memory runs out. */
bool fy_fact_index_set(fy_fact_index *index, const fy_program *program, const fy_term *const *facts, size_t count,
                       fy_term_vector *rows, const fy_term **scratch);
/* Serves a stored procedure of true/1 from now on. */
bool fy_fact_index_serve(fy_fact_index *index, fy_procedure *procedure, const fy_term **scratch);

size_t fy_fact_index_bytes(const fy_fact_index *index);
/* Leaves it empty. Its procedures must be freed too. */
void fy_fact_index_free(fy_fact_index *index);

#endif
