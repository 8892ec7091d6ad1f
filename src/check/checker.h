/* What the parts of the checker that play the game share. */
#ifndef FY_CHECK_CHECKER_H
#define FY_CHECK_CHECKER_H

#include "check/calls.h"
#include "check/check.h"
#include "search/core/expand.h"
#include "search/core/relevance.h"
#include "search/graph/graph.h"

typedef struct {
    const fy_game *game;
    const fy_check_options *options;
    fy_relevance relevance;
    fy_check_report *report;
} fy_checker;

/* A budget that ends after this share of the time that is left. */
fy_budget fy_checker_budget(const fy_checker *checker, double share);
bool fy_checker_found(const fy_checker *checker, fy_finding_kind kind);

/* exhaustive.c: visits the states breadth first, checking each, and then audits them. */

typedef struct {
    const fy_checker *checker;
    bool core;                 /* Sets aside the facts that cannot affect the ending. */
    uint32_t max_depth;        /* 0 for no limit. */
    fy_budget budget;          /* For the visit itself. */
    fy_state_figures explored; /* The result: that of whichever run of the job saw most. */
    bool refused;              /* A rule failed at the start, and the job with it. */
} fy_exhaustive_check;

fy_engine_job fy_check_exhaustively; /* Its context is a fy_exhaustive_check. */

/* secrets.c: looks for a role that cannot tell its legal moves, in a game with percepts and a player. */

typedef struct {
    const fy_checker *checker;
    fy_budget budget;
} fy_secrets_check;

fy_engine_job fy_check_secrets; /* Its context is a fy_secrets_check. */

/* best_play.c: asks the solver what the exploration has left open. */

bool fy_needs_solver(const fy_checker *checker);
fy_status fy_check_by_solving(const fy_checker *checker, fy_engine **engine, fy_error *error);

/* random_play.c: plays random games, checking each state. */

typedef struct {
    const fy_checker *checker;
    uint64_t games;
    fy_budget budget;
} fy_random_check;

fy_engine_job fy_check_randomly; /* Its context is a fy_random_check. */

#endif
