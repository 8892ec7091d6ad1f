/* A fact that holds a list or a long tuple has too many values for a circuit to give each a bit. It is split instead:
 * its first arguments, its key, stay, and the others become places (eval/places.h). No state can then hold two facts
 * with one key. */
#ifndef FY_CIRCUIT_GROUND_SPLIT_H
#define FY_CIRCUIT_GROUND_SPLIT_H

#include "eval/relaxed.h"

enum { FY_DEEPEST_PLACE = 400 };

/* A name and an arity. Never 0. */
static inline uint64_t fy_kind_of(const fy_term *fact) {
    return ((uint64_t)fact->arity + 1) << 32 | fy_functor(fact)->id;
}

typedef struct {
    uint64_t kind;
    uint32_t key_length;
    uint32_t deepest; /* Places beyond this depth are left out of the domain. */
} fy_split;

/* A zeroed one splits nothing. Free `kinds.items`. */
typedef struct {
    fy_terms *terms;
    FY_VECTOR(fy_split) kinds;
} fy_splits;

/* Appends the pieces of a fact, or the fact itself if its kind is not split. False when memory runs out. */
bool fy_split_fact(const fy_splits *splits, const fy_term *fact, fy_term_vector *pieces);
/* Replaces the pieces of a state by its facts, in the standard order. False when memory runs out. */
bool fy_join_facts(const fy_splits *splits, fy_term_vector *pieces);

/* A term of the kind that a piece comes from, and how deep in it the piece lies. */
const fy_term *fy_whole_fact_of(const fy_term *piece);
uint32_t fy_depth_of(const fy_term *piece);
bool fy_splits_admit(const fy_splits *splits, const fy_term *piece);

/* Rids answers of the places that they refer to. Those of a kind in `splits`, which may be NULL, become their pieces,
 * and two with one key are a fault. The others become each of their values. */
fy_status fy_split_answers(const fy_splits *splits, fy_places *places, fy_span blamed, fy_possibilities *possible,
                           fy_error *error);

#endif
