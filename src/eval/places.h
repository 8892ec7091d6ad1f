/* Places. A relaxed game may hold a list or a tuple piece by piece, so that it need not list all of their values. A
 * place is a term that stands for whatever lies at some position within a fact. A filling says which symbol that is:
 * a constant, or a functor over further places. So peg(1, [3]) is the fact peg(1, A), and the fillings A = [B|C],
 * B = 3 and C = []. Terms with places in them are passed around like any others, and are told by not being ground. */
#ifndef FY_EVAL_PLACES_H
#define FY_EVAL_PLACES_H

#include "base/error.h"
#include "base/map.h"
#include "eval/formula.h"
#include "syntax/term.h"

/* No value has a variable for an argument, which is what marks these two. Both are NULL when memory runs out. */
const fy_term *fy_place(fy_terms *terms, const fy_term *parent, uint32_t argument);
const fy_term *fy_filling_fact(fy_terms *terms, const fy_term *place, const fy_term *symbol);

static inline bool fy_is_place(const fy_term *value) {
    return value->arity == 2 && value->args[1]->kind == FY_VARIABLE;
}

static inline const fy_term *fy_place_parent(const fy_term *place) {
    return place->args[0];
}

static inline bool fy_is_filling_fact(const fy_term *fact) {
    return fact->arity == 3 && fact->args[0]->kind == FY_VARIABLE;
}

static inline const fy_term *fy_filled_place(const fy_term *filling_fact) {
    return filling_fact->args[1];
}

static inline const fy_term *fy_filled_symbol(const fy_term *filling_fact) {
    return filling_fact->args[2];
}

/* NULL if the value is ground. */
const fy_term *fy_first_place(const fy_term *value);

/* Replaces each place for which `contents` has a symbol, in those symbols too. NULL when memory runs out. */
typedef const fy_term *fy_contents(const void *context, const fy_term *place);
const fy_term *fy_fill_places(fy_terms *terms, const fy_term *value, fy_contents *contents, const void *context);
const fy_term *fy_fill_place(fy_terms *terms, const fy_term *value, const fy_term *place, const fy_term *symbol);

typedef struct fy_filling {
    const fy_term *symbol;
    fy_condition when;
    const struct fy_filling *next; /* Of the same place. In any real state, just one of them holds. */
} fy_filling;

/* The fillings of one relaxed position. A place that has only one is replaced by it throughout. */
typedef struct {
    fy_terms *terms;
    fy_formula *formula;
    uint64_t *steps;      /* Where work is counted. */
    fy_term_vector rows;  /* By fact: its row of true/1, or NULL if it is a filling. */
    fy_map split;         /* The functors of the facts that have places. */
    fy_filling *fillings; /* By fact. */
    fy_map first;         /* By place. */
} fy_places;

/* Fills in the rest from the first three fields. `rows` are true(Fact), in the order of the formula's inputs. False
 * when memory runs out. Free *places either way. */
bool fy_places_index(fy_places *places, const fy_term_vector *rows);
void fy_places_free(fy_places *places);

/* NULL unless `value` is a place that has some. */
const fy_filling *fy_fillings_of(const fy_places *places, const fy_term *value);

/* As fy_match, but for values that may have places: when it is that they match. */
fy_condition fy_match_when(const fy_places *places, const fy_term *pattern, const fy_term *value,
                           const fy_term **bindings);

/* FY_LIMIT, located at `blamed`, if the value stands for too many ground ones to list. */
fy_status fy_check_variety(const fy_places *places, const fy_term *value, fy_span blamed, fy_error *error);

typedef struct {
    const fy_term *term;
    fy_condition when;
} fy_possibility;

typedef FY_VECTOR(fy_possibility) fy_possibility_vector;

/* Sets *values to the cases of `value`, opening the place that `pick` names in each until it names none. */
typedef const fy_term *fy_place_picker(const void *context, const fy_term *value);
fy_status fy_open_places(const fy_places *places, fy_possibility value, fy_place_picker *pick, const void *context,
                         fy_span blamed, fy_possibility_vector *values, fy_error *error);

#endif
