/* Plans: how to derive a relation for one way of calling it. A plan works on numbered slots that hold terms, and knows
 * at each step which of them are filled. The terms are ground, except in the few rules that need partial ones. */
#ifndef FY_PLAN_PLAN_H
#define FY_PLAN_PLAN_H

#include "builtin/partial.h"
#include "plan/statics.h"

typedef struct fy_procedure fy_procedure;

/* Each step continues at `next` once for each of its solutions. A NULL step has none. */
typedef enum {
    FY_STEP_CALL,  /* Ask `callee` about `terms`, and put each answer in `slots`. */
    FY_STEP_PROVE, /* Likewise for proofs that may be endless. If they are, go on at `otherwise`, or tell the caller. */
    FY_STEP_BUILTIN,   /* Give `builtin` the `known` ones of `terms`, and match the others with each solution. */
    FY_STEP_MATCH,     /* Match `terms[0]` with the value of `terms[1]`. */
    FY_STEP_DISTINCT,  /* The values of the two `terms` differ. */
    FY_STEP_EITHER,    /* Go on at `next`, and afterwards at `otherwise`. */
    FY_STEP_IF,        /* Go on at `next` if `inner` has a solution, and at `otherwise` if not. */
    FY_STEP_AGGREGATE, /* Fold the solutions of `inner`, and match `terms[0]` with the result. */
    FY_STEP_FOUND,     /* The end of an `inner`. In an aggregate, `terms` are the template and what tells it apart. */
    FY_STEP_CUT,       /* Go on, and then look for nothing more. */
    FY_STEP_MERGE,     /* Go on only the first time that this call gets here with these `terms`. */
    FY_STEP_ANSWER,    /* `terms` answer the call. */
    FY_STEP_PARTIAL,   /* Do what `partial` says. */
} fy_step_kind;

/* Steps on partial terms. Their `slots` are all those that may hold holes, unless it says otherwise. */
typedef enum {
    FY_OPEN,           /* Put a new hole in the slot of each of `terms`. */
    FY_UNIFY,          /* Unify the two `terms`. */
    FY_IMPORT,         /* Likewise, but the second has holes of its own. */
    FY_IMPORT_EACH,    /* Likewise, but it is a list, each of whose elements has. */
    FY_EXPORT,         /* Put the value of `terms[0]`, with holes of its own, in the one slot. */
    FY_SOLVE,          /* Unify `terms` with each solution of `builtin`. */
    FY_REQUIRE_GROUND, /* Raise an error if one of `terms`, which are variables, has a hole. */
    FY_IS_HOLE,        /* The value of `terms[0]` is a hole. */
    FY_HAS_HOLE,       /* Or at least has one. */
} fy_partial_step;

typedef struct fy_step {
    fy_step_kind kind;
    bool urgent;   /* A call whose answers cannot wait for a recursion to finish, as before a cut. */
    bool counted;  /* A built-in whose repeated solutions matter. */
    bool binds;    /* An if whose `next` uses what its `inner` found. */
    uint8_t known; /* Bit i for argument i of a built-in. */
    fy_partial_step partial : 8;
    uint32_t term_count, slot_count;
    const fy_term **terms;
    uint16_t *slots; /* Those that the step fills. */
    struct fy_step *next, *otherwise, *inner;
    union {
        fy_procedure *callee;
        const fy_builtin *builtin;
        fy_aggregate_kind aggregate;
    };
    const fy_partial_form *form; /* Of `builtin`, in FY_SOLVE. */
    const fy_rule *rule;
    fy_span span;
} fy_step;

/* Why a call is unsafe: in `rule`, the goal at `span` (or the head) needs a variable that nothing binds. */
typedef struct {
    const fy_rule *rule;
    fy_span span;
    bool in_head;
    bool is_blank;     /* The variable has a value, but with holes. */
    uint32_t variable; /* The rule's number for it, or FY_MAX_VARIABLES if it is the caller's. */
} fy_blame;

typedef enum { FY_UNPLANNED, FY_PLANNING, FY_PLANNED, FY_UNSAFE } fy_progress;

/* What a procedure lists. */
typedef enum {
    FY_ANSWERS,     /* The values of its outputs, as a set. */
    FY_PROOFS,      /* Those values once for each proof, as in Prolog. */
    FY_INSTANCES,   /* Those values once for each instance of the whole pattern: how a set is counted. */
    FY_BEST,        /* Of a moded table: the best value of the last output, for each value of the others. */
    FY_PROVISIONAL, /* As FY_ANSWERS, but within a moded table's recursion, so some may rest on values since bettered.
                     */
    FY_CHECKED,     /* As FY_ANSWERS, but only running it shows that they have no holes. For questions alone. */
    FY_LISTING_COUNT
} fy_listing;

static inline bool fy_is_counted(fy_listing listing) {
    return listing == FY_PROOFS || listing == FY_INSTANCES;
}

/* What a call leaves in a variable. */
typedef enum { FY_GROUND, FY_MAYBE_PARTIAL, FY_BLANK /* Some rule is sure to leave a hole. */ } fy_openness;

/* One way of calling a relation: a literal whose variables are each given, wanted or ignored. */
struct fy_procedure {
    const fy_relation *relation;
    const fy_term *pattern; /* Its variables are slots, numbered as they occur. */
    const char *mode;       /* For each of them: FY_GIVEN, FY_WANTED or FY_IGNORED. */
    uint32_t input_count, output_count, slot_count;
    uint16_t *inputs, *outputs;
    bool ordered; /* The caller depends on Prolog's order of answers. */
    fy_listing listing;
    fy_scope scope;
    fy_openness *openness; /* By slot, if it is open. It only rises, as rules are planned. */
    bool uses_holes;       /* It or something that it calls does. */
    bool needs_values;     /* It tests or computes with what may be a hole. */
    bool endless;          /* It lists ever larger partial terms. */
    bool uses_dif;         /* Likewise, on terms that may have holes. */

    /* It is either an index over stored rows, or derived by rules from `first` on. */
    const fy_term_vector *rows;
    uint64_t indexed_at; /* For the evaluator: when it last built the index. */
    const fy_rule *only_rule;
    fy_step *first;

    fy_progress progress;
    bool presumed_safe; /* A caller relied on it before it was planned. */
    fy_blame blame;
    double answers, cost; /* Estimates for one call. */
    double *variety;      /* Of stored rows: how many values each variable takes. */
};

enum { FY_GIVEN = '+', FY_WANTED = '-', FY_IGNORED = '_' };

/* An open procedure has these instead of wanted variables: one that comes with a partial term, and one that comes with
 * nothing. Holes may be shared, so the values travel as tuples in two more slots, which end the mode: one is given and
 * holds the partial ones, and the other is wanted and holds both kinds. */
enum { FY_PARTIAL = '?', FY_FREE = '~' };

/* A planner serves one evaluator. Fill in the first five fields, and zero the rest. */
typedef struct {
    const fy_program *program;
    const fy_statics *statics;
    const fy_term_vector *facts, *moves; /* The rows of true/1 and does/2. Plans point to them, and are shaped by what
                                            they hold at the time. */
    bool relaxed;                        /* They hold all that might be true, rather than one position. */

    bool ground_only; /* A rule that needs partial terms is unsafe. */
    fy_map procedures;
    fy_map projections; /* By rule: what project.h makes of it. */
    fy_map trials;      /* By relation: how many of its procedures were planned on the chance of being used. */
    FY_VECTOR(fy_procedure *) fresh, postponed; /* Met during the current request. */
    bool misled;                                /* One that was presumed safe is not. */
    uint32_t depth;
    uint64_t effort;
    fy_error failure; /* Of memory or of a limit. Everything looks unsafe from then on. */
    fy_step spare;    /* Stands in for a step that could not be allocated, so that its makers need not check. */
    fy_arena arena;
} fy_planner;

/* Frees every procedure, and leaves the planner ready to start afresh. */
void fy_planner_free(fy_planner *planner);

typedef struct {
    const fy_relation *relation; /* May be NULL with `only_rule`. */
    const fy_term *pattern;
    const char *mode;
    bool ordered;
    bool open;
    fy_listing listing;
    const fy_rule *only_rule; /* If not NULL, a new procedure is made from this rule alone. */
} fy_request;

/* Finds or makes the procedure, and plans all that it calls. FY_INVALID if the call is unsafe. */
fy_status fy_plan(fy_planner *planner, const fy_request *request, fy_procedure **procedure, fy_error *error);

#endif
