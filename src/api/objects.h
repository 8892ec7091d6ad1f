/* What stands behind the public handles. States hold terms and never packed words, which is why they outlive any
 * engine: a machine packs them afresh for each batch, and again whenever its engine is widened. */
#ifndef FY_API_OBJECTS_H
#define FY_API_OBJECTS_H

#include "base/random.h"
#include "game/machine.h"
#include "session/ask.h"
#include "session/player.h"
#include "session/search.h"
#include "session/solve.h"

#include <ferry/ferry.h>

struct ferry_game {
    fy_rule_file file;
    const fy_game *rules;
};

struct ferry_state {
    const ferry_game *game;
    /* The facts, as a list, of the state that play began in. A circuit is right only for what follows from its start.
     */
    const fy_term *origin;
    fy_term_vector facts; /* In the standard order. */
};

struct ferry_machine {
    const ferry_game *game;
    uint64_t options[FERRY_OPTION_DEPTH + 1];
    size_t default_memory; /* Found once, since the host is slow to tell. */
    double seconds;
    size_t bare_bytes; /* Of the game's terms when the machine was made, which its budget is not charged for. */
    fy_random random;

    fy_session session; /* Its history is only the state that was asked about last. */
    bool positioned;    /* Whether that has been looked at. */

    /* For playouts, on the session's engine. */
    fy_machine *lanes;
    const fy_term *lanes_origin;

    /* Working space, and what calls lend. */
    fy_term_vector terms, moves, values, percepts;
    FY_VECTOR(const char *) variables;
    FY_VECTOR(double) mean_goals;
    fy_solution best;
    ferry_answers answers;
    ferry_tally tally;
    ferry_solution solution;
    ferry_choice choice, blind_choice;
    double value_bounds[4];             /* More than two players have none. */
    struct fy_api_workbench *workbench; /* Made when it is first needed. */
};

/* Returns the public form of `status`, having filled *error, which may be NULL, from `cause` if it is a failure.
 * `source` is what the cause's span points into. */
ferry_status fy_api_result(const fy_source *source, fy_status status, const fy_error *cause, ferry_error *error);
/* The first error among them, or that memory ran out. */
fy_status fy_api_first_error(const fy_diagnostics *diagnostics, fy_error *error);
/* NULL when memory runs out. */
ferry_report *fy_api_report(const fy_source *source, const fy_diagnostics *diagnostics);

/* `facts` are in the standard order. With no origin, the state is its own. */
fy_status fy_api_state(const ferry_game *game, const fy_term *origin, const fy_term_vector *facts, ferry_state **state,
                       fy_error *error);

/* The option of that name, or `otherwise` if it is not set. */
uint32_t fy_api_depth(const ferry_machine *machine, uint32_t otherwise);

fy_player_kind fy_api_player(const ferry_machine *machine);
/* Fills in `best` and `solution`. */
fy_status fy_api_solve(ferry_machine *machine, const ferry_state *state, bool strategy, fy_error *error);

/* Starts a call's budget, and refuses another game's state or a role that there is not. */
fy_status fy_api_begin(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error);
/* As fy_session_ask, but *error is set for a goal that cannot be read too. */
fy_status fy_api_ask(ferry_machine *machine, const char *goal, fy_inquiry *inquiry, fy_error *error);
/* An engine is widened or freed only when no machine is using it. */
void fy_api_drop_lanes(ferry_machine *machine);
void fy_api_workbench_free(struct fy_api_workbench *self);

#endif
