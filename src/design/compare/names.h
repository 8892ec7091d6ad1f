/* What is the same term in two games. Each has a store of its own, and perhaps another syntax, so terms are compared by
 * their names: their copies in a third store, spelt as both games would agree. */
#ifndef FY_DESIGN_COMPARE_NAMES_H
#define FY_DESIGN_COMPARE_NAMES_H

#include "design/compare.h"

typedef struct {
    bool folds_case;     /* As KIF does. */
    bool quotes_strings; /* Outside Prolog, a string is the constant that includes its quotes. */
} fy_copy_style;

/* NULL when memory runs out, or when given NULL. */
const fy_term *fy_copy_term(fy_terms *store, const fy_term *term, fy_copy_style style);

typedef struct {
    const fy_term *name;
    uint32_t index;
} fy_named_term;

typedef struct {
    const fy_game *const *games; /* By side. */
    fy_terms *store;
    fy_copy_style style;
    fy_map known[FY_SIDES];
    FY_VECTOR(fy_named_term) sorted[FY_SIDES];
} fy_common_names;

/* `games` is borrowed. Free *names whatever the result. False when memory runs out. */
bool fy_common_names_start(fy_common_names *names, const fy_game *const *games);
void fy_common_names_free(fy_common_names *names);

/* NULL when memory runs out. */
const fy_term *fy_common_name(fy_common_names *names, size_t side, const fy_term *term);

typedef struct {
    size_t side;
    const fy_term *term; /* NULL if there is none. */
} fy_unpaired;

/* Pairs the terms of two sets, by side, and finds one that is left over, of the `preferred` side if it has any. If none
 * is, and unless it is NULL, `partners` gives the place in the new set of each term of the old. */
fy_status fy_pair_terms(fy_common_names *names, const fy_term_vector *sets, size_t preferred, uint32_t *partners,
                        fy_unpaired *unpaired, fy_error *error);

#endif
