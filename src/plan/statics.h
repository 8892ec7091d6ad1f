/* The relations that depend on neither state nor moves, derived once and shared by every evaluator. */
#ifndef FY_PLAN_STATICS_H
#define FY_PLAN_STATICS_H

#include "rules/program.h"

typedef struct {
    bool known; /* If not, the relation is derived on demand. */
    bool large; /* It is not known because deriving it took too much. */
    fy_term_vector rows;
} fy_static_table;

typedef struct {
    fy_static_table *tables; /* By relation index. */
    size_t count;
} fy_statics;

#endif
