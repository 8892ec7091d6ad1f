/* What the two ways of finding levels share. */
#ifndef FY_DESIGN_GENERATE_GENERATOR_H
#define FY_DESIGN_GENERATE_GENERATOR_H

#include "base/random.h"
#include "design/generate.h"
#include "design/generate/likeness.h"

typedef struct {
    const fy_game *game;
    const fy_generate_options *options;
    fy_generation *levels;
    fy_engine *engine;
    fy_likeness likeness;
} fy_generator;

/* Appends a copy of the facts. False when memory runs out. */
bool fy_generation_add(fy_generation *levels, const fy_term_vector *facts, double solutions, bool repeat);
void fy_generation_clear(fy_generation *levels);

/* The evaluator keeps every state and fact that it has seen. After a large search, this makes room again.
 * Only the engine may hold terms that were made after the mark. */
fy_status fy_generator_make_room(fy_generator *generator, const fy_terms_mark *mark, fy_error *error);

/* Looks for levels at random, until it has enough or the budget is spent. */
fy_status fy_sample_levels(fy_generator *generator, fy_error *error);

#endif
