/* What the parts of an explanation share. The tree grows breadth first, so wherever it stops it shows the outline. */
#ifndef FY_EXPLAIN_EXPLAINER_H
#define FY_EXPLAIN_EXPLAINER_H

#include "explain/explain.h"
#include "explain/goals.h"

enum { FY_ENOUGH_REASONS = 50, FY_MOST_UNWRITTEN = 500 };

typedef struct {
    const fy_question *question;
    const fy_program *program;
    fy_eval *eval;
    const fy_budget *budget;
    fy_error *error;
    fy_arena arena;                 /* Holds whatever the functions below return. */
    FY_VECTOR(fy_reason *) reasons; /* In the order in which they are expanded. */
    size_t unwritten;               /* How many of them will not be shown. */
    fy_map explained;               /* From a literal to the reason that explains it. */
    fy_map proofs;                  /* From a literal to a fy_derivation that rests only on earlier entries. */
    fy_term_vector rows;            /* The evaluator's latest answers. */
    fy_text words;                  /* The text being composed, */
    fy_span cited;                  /* and the first rule that it names. */
} fy_explainer;

/* Whether the tree has as many lines as anyone wants to read. */
static inline bool fy_explainer_full(const fy_explainer *self) {
    return self->reasons.count - self->unwritten >= FY_ENOUGH_REASONS || self->unwritten >= FY_MOST_UNWRITTEN;
}

/* solutions.c: asking the evaluator about part of a rule. */

typedef struct {
    fy_instance from;
    const fy_term *shape; /* Lists the variables that the goal gave values to. */
    const fy_term *const *rows;
    size_t count;
} fy_solutions;

fy_status fy_find_solutions(fy_explainer *self, fy_instance instance, const fy_goal *goal, fy_solutions *solutions);
fy_status fy_solution_at(fy_explainer *self, const fy_solutions *solutions, size_t index, fy_instance *solution);
/* `solution->rule` is NULL if there is none. A NULL goal is the body of a fact. */
fy_status fy_first_solution(fy_explainer *self, fy_instance instance, const fy_goal *goal, fy_instance *solution);
/* Gives the variables of `pattern` the values that make it `value`. */
fy_status fy_fill_in(fy_explainer *self, fy_instance *instance, const fy_term *pattern, const fy_term *value);
/* The rule as it is when `literal` calls it. `instance->rule` is NULL if its head does not fit. */
fy_status fy_enter_rule(fy_explainer *self, const fy_rule *rule, const fy_term *literal, fy_instance *instance);
/* A solution of what comes before a cut, whose goal is *before. `solution->rule` is NULL if no cut is reached. */
fy_status fy_reach_cut(fy_explainer *self, fy_instance instance, const fy_goal **before, fy_instance *solution);

/* Whether `goals[index]` tests a variable that is still free, and that another of the goals would bind. */
bool fy_goal_waits(const fy_goal *const *goals, size_t count, size_t index, fy_instance instance);
/* Equal for two solutions in which the goal reads the same. Never 0. */
uint64_t fy_goal_fingerprint(const fy_goal *goal, fy_instance instance);

/* derivation.c: the steps by which something holds. */

typedef struct fy_proof_step {
    const fy_goal *goal;
    bool holds; /* False for the condition that led to an else. */
    const struct fy_proof_step *next;
} fy_proof_step;

typedef struct {
    fy_instance instance;
    const fy_proof_step *steps; /* With every disjunction and condition settled. */
} fy_derivation;

/* One way in which `goal` holds in `solution`. */
fy_status fy_derive_goal(fy_explainer *self, fy_instance solution, const fy_goal *goal, fy_derivation *derivation);
/* A derivation of a literal that holds, or NULL if none is found. No chain of these is circular. */
fy_status fy_derive_literal(fy_explainer *self, const fy_relation *relation, const fy_term *literal,
                            const fy_derivation **derivation);

/* wording.c: adding lines to the tree. */

/* Adds the goal under `parent`, unless it is there already. */
fy_status fy_add_goal(fy_explainer *self, fy_reason *parent, fy_instance instance, const fy_goal *goal, bool holds);
/* Adds `words` under `parent`, and empties them. */
fy_status fy_add_words(fy_explainer *self, fy_reason *parent);
/* Makes `words` the reason's remark, and empties them. */
fy_status fy_set_remark(fy_explainer *self, fy_reason *reason);
void fy_word_literal(fy_explainer *self, const fy_term *literal, const fy_rule *rule);
void fy_word_rule(fy_explainer *self, const fy_rule *rule); /* "rule at line 9" */

/* library.c: leaving out the prelude's own steps, and those that lowering adds to link the author's. */

bool fy_is_unwritten(const fy_explainer *self, const fy_reason *reason);
/* Puts the reasons below each such one in its place, throughout the tree. */
void fy_drop_unwritten(const fy_explainer *self, fy_reason *parent);

/* proof.c, obstacle.c, failure.c and nearest.c: expanding a reason. */

/* Adds under `parent` the steps by which `goal` holds in `solution`, to be expanded in turn if `explain`. */
fy_status fy_show_solution(fy_explainer *self, fy_reason *parent, fy_instance solution, const fy_goal *goal,
                           bool explain);
fy_status fy_show_proof(fy_explainer *self, fy_reason *reason, const fy_relation *relation, const fy_term *literal);
/* Adds under `parent` how far `goal` gets, and the condition that stops it. */
fy_status fy_show_obstacle(fy_explainer *self, fy_reason *parent, fy_instance instance, const fy_goal *goal);
fy_status fy_show_failure(fy_explainer *self, fy_reason *reason, const fy_relation *relation, const fy_term *literal);
fy_status fy_show_missing_fact(fy_explainer *self, fy_reason *reason, const fy_term *fact);

#endif
