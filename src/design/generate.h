/* Levels for a puzzle: positions that play can reach, chosen by the length of their shortest win. */
#ifndef FY_DESIGN_GENERATE_H
#define FY_DESIGN_GENERATE_H

#include "game/engine.h"

#define FY_DEFAULT_GENERATE_SECONDS 20

/* A count of solutions below this is exact. */
#define FY_EXACT_COUNTS 0x1p53

/* How many are looked for by sampling, if no count is given. */
enum { FY_FEW_LEVELS = 10 };

typedef struct {
    fy_engine_options engine; /* Its budget is for the whole job, and should have a deadline. */
    unsigned threads;
    uint64_t seed;
    uint32_t moves;                                 /* 0 for the most that there are. */
    size_t count;                                   /* 0 for all. */
    bool unique;                                    /* Only those with one shortest win. */
    bool distinct;                                  /* No two differ by just a symmetry or a step counter. */
    bool no_repeats;                                /* They are counted, but not listed. */
    void (*progress)(void *context, size_t states); /* May be NULL. Called on this thread. */
    void *context;
} fy_generate_options;

typedef struct {
    fy_term_vector facts; /* In the standard order. */
    double solutions;     /* Shortest wins. 0 if a sampled position's could not be counted. */
    bool repeat;          /* But for a step counter, it is the same as an earlier one. */
} fy_generated_level;

typedef struct {
    FY_VECTOR(fy_generated_level) list; /* In a seeded order, with the repeats last. */
    uint32_t moves;                     /* Of each one's shortest win, which is proven. */
    bool exhaustive;                    /* They were chosen from all the positions there are, and not from a sample. */
    bool winnable;                      /* A win from the start was found. */
    size_t states;                      /* Explored or, in a sample, tried. */
    double symmetries; /* That `distinct` took account of, the identity included. 0 if none could be looked for. */

    /* Only if it is exhaustive. */
    size_t total, repeats;            /* Of the positions that were chosen from. */
    uint32_t longest, longest_unique; /* The most moves that any position takes, and any with one solution. */
} fy_generation;

/* FY_INVALID if the game is no puzzle. A budget that is spent in exploring or sampling is no failure. Free *levels
 * whatever the result. */
fy_status fy_generate(const fy_game *game, const fy_generate_options *options, fy_generation *levels, fy_error *error);
void fy_generation_free(fy_generation *levels);

#endif
