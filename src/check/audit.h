/* The findings that need the evaluator, which is asked about parts of rules in the states that an exploration has
 * found. */
#ifndef FY_CHECK_AUDIT_H
#define FY_CHECK_AUDIT_H

#include "check/checker.h"
#include "rules/variables.h"

typedef struct {
    const fy_checker *checker;
    const fy_game *game;
    const fy_exploration *exploration;
    uint32_t best; /* A terminal state with the first role's highest goal, or FY_NO_STATE. Set after starting. */
    fy_findings *findings;
    fy_budget budget; /* The evaluator's. Each part of the audit sets its own. */
    fy_eval *eval;
    size_t questions; /* Asked of it about rules. */
    fy_machine *machine;
    fy_error *error;
    fy_arena arena;

    /* The state that is being visited. */
    uint32_t state;
    fy_term_vector facts;
    fy_survey survey;
    bool terminal;
    uint64_t choices;
    fy_u32_vector joint_move;
    fy_term_vector moves;

    fy_term_vector answers, line;
} fy_audit;

/* False when memory runs out. Free *audit, which must not move, whatever the result. */
bool fy_audit_start(fy_audit *audit, const fy_checker *checker, const fy_exploration *exploration, fy_error *error);
void fy_audit_free(fy_audit *audit);

/* Put the evaluator in a state, and then have it make one of that state's joint moves. */
fy_status fy_audit_visit(fy_audit *audit, uint32_t state);
fy_status fy_audit_play(fy_audit *audit, uint32_t choice);

/* The order of visits. It begins at the best ending, where the rarest rules tend to fire, and is then scattered so that
 * the first few are a fair sample. */
uint32_t fy_audit_state_at(const fy_audit *audit, size_t turn);

/* Sets `audit->answers`. A rule that fails with an error when taken alone is no failure here: *answered is false. */
fy_status fy_audit_ask(fy_audit *audit, const fy_rule *rule, const fy_term *const *bindings, bool *answered);

/* A copy of a rule, in the audit's arena, with another head and these goals for its body. NULL when memory runs out. */
const fy_rule *fy_audit_rule(fy_audit *audit, const fy_rule *rule, const fy_term *head, const fy_goal *const *goals,
                             size_t count);

/* rule_trials.c: whether a rule has a solution in any state. */

typedef enum { FY_NOT_SEEN, FY_SEEN, FY_CANNOT_TELL } fy_verdict;

typedef struct {
    const fy_rule *rule;
    const fy_term *call;     /* If not NULL, only answers to this call of `original` count. */
    const fy_rule *original; /* The program's rule, of which `rule` may be only a part. */
    bool at_end;             /* Only terminal states count. */
    fy_verdict verdict;
} fy_rule_trial;

/* FY_STOPPED if the budget runs out, or plainly will, before each trial has been tried in every state. */
fy_status fy_try_rules(fy_audit *audit, fy_rule_trial *trials, size_t count);

/* Fills `bindings`, which starts empty, with the values that a trial's call gives. True if the trial also tries each
 * role as the head's first argument. */
bool fy_trial_bindings(const fy_audit *audit, const fy_rule *rule, const fy_term *call, const fy_term **bindings);

/* obstacle.c: the condition that stops a rule which never fires. */

typedef struct {
    const fy_rule *rule;
    const fy_term *call;                                        /* As in a trial. */
    const fy_goal *goal;                                        /* NULL if it is not known. */
    enum { FY_ALONE, FY_WITH_EARLIER, FY_WITH_OTHERS } company; /* The goals with which it never holds. */
    fy_variables variables;                                     /* Of all the goals that were tried together. */
} fy_obstacle;

fy_status fy_find_obstacle(fy_audit *audit, const fy_rule *rule, const fy_term *call, fy_obstacle *obstacle);
void fy_note_obstacle(fy_audit *audit, fy_finding *finding, const fy_obstacle *obstacle);

/* The parts of an audit. The first two need a complete exploration. FY_STOPPED only means that a part had to be cut
 * short. */

fy_status fy_audit_coverage(fy_audit *audit);
/* `legal` has every move that was ever legal. */
fy_status fy_audit_unwinnable(fy_audit *audit, int best_goal, const fy_term_vector *legal);
fy_status fy_audit_cuts(fy_audit *audit);
fy_status fy_audit_views(fy_audit *audit);

#endif
