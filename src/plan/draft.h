/* A rule on its way to becoming part of a plan. It is instantiated for the call (instance.c), its goals are put in an
 * order that binds every variable in time (binding.c, order.c), and that order is turned into steps (compile.c). If
 * there is none, it is assessed again as written, with variables that may hold partial terms (partial.c). */
#ifndef FY_PLAN_DRAFT_H
#define FY_PLAN_DRAFT_H

#include "plan/plan.h"
#include "rules/variables.h"

/* Whether repeated solutions matter, and if so where the aggregate is. */
typedef enum { FY_UNCOUNTED, FY_COUNTED_HERE, FY_COUNTED_BY_CALLER } fy_counting;

/* The circumstances in which a goal runs. */
typedef struct {
    fy_variables bound;
    fy_variables live;     /* Needed afterwards. */
    fy_variables bindable; /* Some other goal can bind them, so a negation waits for them. */
    bool ordered;          /* The order of its solutions matters. */
    bool committed;        /* Only its first solution that leads on is taken. */
    fy_counting counting;
    fy_variables partial; /* Not bound, but they have values, which may have holes. */
    fy_variables blank;   /* Those of them that have holes on some path, which no goal has had the chance to fill. */
} fy_setting;

typedef enum { FY_SOMETIMES, FY_NEVER_HOLDS, FY_ALWAYS_HOLDS } fy_certainty;

/* What running it brings. */
typedef struct {
    fy_variables bound;
    fy_certainty certainty;
    double solutions, cost; /* Estimates. */
    fy_variables partial, blank;
} fy_outlook;

/* Of a setting or an outlook: the variables that may well be ground. */
#define FY_USABLE(state) fy_union((state)->bound, fy_without((state)->partial, (state)->blank))

/* The outlook of a goal that binds nothing. */
static inline fy_outlook fy_outlook_in(const fy_setting *setting, fy_certainty certainty, double solutions,
                                       double cost) {
    return (fy_outlook){setting->bound, certainty, solutions, cost, setting->partial, setting->blank};
}

static inline void fy_carry_on(fy_setting *setting, const fy_outlook *from) {
    setting->bound = from->bound;
    setting->partial = from->partial;
    setting->blank = from->blank;
}

typedef struct fy_subgoal {
    const fy_goal *goal;
    const fy_term *term; /* The goal's, over slots. */
    struct fy_subgoal *parts;
    size_t part_count;
    fy_variables mentions, gives; /* All of its variables, and those that it can bind for others. */
    fy_variables shapes;          /* Those that Prolog would give a partial term, were it to run too early for us. */
    bool generates;               /* It may list ever larger terms, unless their shape is given. */
    bool cuts;                    /* It holds a cut. */
    bool sensitive;               /* Its meaning depends on which of its variables are bound. */
    bool impure;                  /* It may fail with an error, or run for ever, if moved ahead of its guards. */
    bool recursive;               /* It calls a recursive relation. */

    /* From the latest assessment, which in the end is the one that was chosen. */
    fy_setting setting;
    fy_outlook outlook;
    fy_procedure *callee;
    struct fy_subgoal *first, *following; /* The order of a conjunction's parts. */
    bool open;                            /* It is not a connective, and it meets or makes partial terms. */
    bool placed;
    bool merges; /* Solutions that agree on what is still live become one after it. */
} fy_subgoal;

/* Whether a rule's goals seem to have been written to wait for their variables, rather than to run on holes. */
typedef enum {
    FY_NO_DOUBT,
    FY_SOME_DOUBT,  /* A goal that needs values is given blanks, though it may fill them first. */
    FY_GRAVE_DOUBT, /* A goal that runs with its variables free is endless, or needs them. */
} fy_doubt;

typedef struct {
    fy_planner *planner;
    const fy_procedure *procedure;
    const fy_rule *rule;
    uint32_t first_own_slot; /* The rule's variables follow the pattern's. */
    fy_subgoal body;
    const fy_term **answer;
    fy_variables answered;      /* The variables of the answer. */
    bool open;                  /* Partial terms are allowed. */
    bool uses_holes, uses_dif;  /* Its steps do. */
    bool needs_values, endless; /* As of a procedure. */
    fy_doubt doubt;      /* Found with partial terms. The more there is, the more freely goals pass those that wait. */
    uint32_t slot_count; /* With those that its steps add. */
    float variety[FY_MAX_SLOTS]; /* An estimate of how many values each slot takes. */
    fy_blame blame;              /* For the latest assessment that failed. */
    fy_arena arena;
} fy_draft;

/* The first goal of a rule that is given partial terms: it unifies them with the head's. */
extern const fy_goal fy_entry_goal;

/* Unifies the rule's head with the pattern, and makes the subgoals. False if they cannot unify. */
bool fy_instantiate(fy_draft *draft);

/* Whether the subgoal can run in `setting`. If so, fills in its outlook; if not, the draft's blame. */
bool fy_assess(fy_draft *draft, fy_subgoal *subgoal, const fy_setting *setting);
bool fy_order_conjunction(fy_draft *draft, fy_subgoal *conjunction);
/* Blames a variable of `needed` that is not in `bound`, and returns false. */
bool fy_blame_unbound(fy_draft *draft, fy_span span, fy_variables needed, fy_variables bound);

/* partial.c */
bool fy_assess_partial(fy_draft *draft, fy_subgoal *subgoal);
/* Notes that a subgoal tests or computes with variables that may be holes. */
void fy_note_need(fy_draft *draft, const fy_subgoal *subgoal);
/* Whether an assessed subgoal is dif/2 on terms that may have holes, or a call that does little else. */
bool fy_is_constraint(const fy_subgoal *subgoal);
/* Of an aggregate whose inner goal has been assessed. */
bool fy_assess_partial_result(fy_draft *draft, fy_subgoal *aggregate);
/* Adds what one more way through a choice leaves partial. */
void fy_join_partial(fy_subgoal *choice, const fy_outlook *branch);
/* As fy_blame_unbound, but notes whether what is needed is merely blank. */
bool fy_blame_blank(fy_draft *draft, fy_span span, fy_variables needed, fy_variables usable, fy_variables partial);
/* Both record what an open procedure may answer, and have its callers planned again if they relied on less. */
void fy_note_openness(fy_draft *draft, fy_procedure *procedure);
void fy_raise_openness(fy_planner *planner, fy_procedure *procedure, uint32_t slot, fy_openness openness);
/* The variables in some arguments of a built-in, with bit i for argument i. */
fy_variables fy_variables_in(const fy_term *call, unsigned arguments);

/* The slots that an open subgoal, which may bind the `touched` variables, has to keep up to date. */
static inline fy_variables fy_rewritten_by(const fy_subgoal *subgoal, fy_variables touched) {
    fy_variables kept = fy_common(subgoal->setting.partial, subgoal->setting.live);
    return fy_without(fy_union(kept, touched), subgoal->setting.bound);
}

static inline bool fy_keeps_holes(const fy_subgoal *aggregate) {
    const fy_subgoal *inner = &aggregate->parts[0];
    return aggregate->goal->aggregate == FY_BAG_OF && aggregate->term->arity == 2 &&
           inner->outlook.certainty != FY_NEVER_HOLDS && !fy_within(inner->setting.live, inner->outlook.bound);
}

/* Of an open procedure: the slot of the given tuple. */
static inline uint32_t fy_pattern_width(const fy_procedure *procedure) {
    return procedure->outputs[0] - 1U;
}

/* The steps of an assessed draft. NULL if it never holds, or the planner has failed. */
fy_step *fy_compile(fy_draft *draft);
/* Steps that answer `procedure` from what `source` answers. Their slots agree, though a source that lists the best has
 * one more, for the value. */
fy_step *fy_compile_forwarding(fy_planner *planner, const fy_procedure *procedure, fy_procedure *source,
                               const fy_rule *rule);

/* Steps that do what a call does, without calling, if it is a short test; or else the call itself. */
fy_step *fy_inlined(fy_planner *planner, fy_step *call);

/* Finds or makes a procedure, planned unless that is under way or has to wait. NULL if the planner has failed. */
fy_procedure *fy_procedure_for(fy_planner *planner, const fy_request *request);
/* Makes sure that a procedure that a plan calls is planned by the end of the request. */
void fy_require_plan(fy_planner *planner, fy_procedure *procedure);
/* The rows that hold the whole of a relation, or NULL if it has to be derived. */
const fy_term_vector *fy_stored_rows(const fy_planner *planner, const fy_request *request);
void fy_estimate_stored(fy_planner *planner, fy_procedure *procedure);
/* Corrects the outlook of an assessed call of a recursive relation that has no plan yet. */
void fy_estimate_recursion(const fy_draft *draft, fy_subgoal *call);

/* A literal as a call: its procedure, and what stands in the literal for each of the pattern's variables. */
typedef struct {
    fy_procedure *callee;
    fy_procedure *fallback; /* What an aggregate counts instead, if the callee's proofs turn out to be endless. */
    const fy_term *parts[FY_MAX_VARIABLES];
} fy_call_site;

/* Finds the site of a call in its own setting, and false if that is unsafe. */
bool fy_assess_site(fy_draft *draft, fy_subgoal *call, fy_call_site *site);
bool fy_call_site_of(const fy_draft *draft, const fy_subgoal *call, const fy_setting *setting, fy_call_site *site);

/* The procedure that this one only passes answers on from, or NULL if it has rules of its own to run. */
fy_procedure *fy_source_of(fy_planner *planner, const fy_procedure *procedure);

/* The tuple in which an open procedure is given its partial variables or, with the free ones, answers. `parts` stand
 * for the pattern's variables, and may be NULL for themselves. */
const fy_term *fy_tuple_of(fy_planner *planner, const fy_procedure *procedure, const fy_term *const *parts,
                           bool answer);

/* Records a failed allocation if `result` is NULL, and passes it on. */
void *fy_planner_keep(fy_planner *planner, const void *result);

static inline bool fy_planner_failed(const fy_planner *planner) {
    return planner->failure.status != FY_OK;
}

#endif
