/* A state as variables, each of which has just one of its values: a tile's square, or whether a lamp is lit. */
#ifndef FY_SEARCH_PATTERNS_VARIABLES_H
#define FY_SEARCH_PATTERNS_VARIABLES_H

#include "base/arena.h"
#include "search/bounds/invariants.h"
#include "search/core/states.h"

enum { FY_MOST_VALUES = 4096, FY_MOST_STATE_VARIABLES = 512 };

/* It says that its one fact is true or, if it is `empty`, that none of its facts is. Those exclude each other. */
typedef struct {
    const uint32_t *facts;
    uint32_t count, variable;
    bool empty;
} fy_state_value;

/* Values are numbered across all the variables. A set of them is `words` words, a whole number of fy_lane_sets. */
typedef struct {
    const fy_invariants *invariants;
    uint32_t count;
    fy_u32_vector first; /* By variable, with one entry more: where its values begin. */
    FY_VECTOR(fy_state_value) values;
    uint32_t first_gap; /* The values from here on say which square of a board is empty. */
    uint32_t *value_of; /* By fact. */
    size_t words;
    uint64_t *exclusions; /* By value: the set of those that no state has with it. */
    fy_arena arena;
} fy_state_variables;

/* Groups overlap, so a board may be seen as tiles that have squares or as squares that have tiles. This prefers the
 * groups that are not yet `used`, and marks those that it takes. It leaves `count` 0 if it finds no new view, or too
 * large a one. False when memory runs out. Free *variables whatever the result. */
bool fy_variables_choose(fy_state_variables *variables, const fy_circuit *circuit, const fy_invariants *invariants,
                         bool first_view, bool *used);
void fy_variables_free(fy_state_variables *variables);

static inline const uint64_t *fy_excluded_by(const fy_state_variables *variables, uint32_t value) {
    return variables->exclusions + value * variables->words;
}

static inline uint32_t fy_variable_of(const fy_state_variables *variables, uint32_t value) {
    return variables->values.items[value].variable;
}

bool fy_state_has_value(const fy_state_variables *variables, const uint64_t *state, uint32_t value);
/* How many of a variable's values are in a set. */
uint32_t fy_values_in(const fy_state_variables *variables, uint32_t variable, const uint64_t *set);

#endif
