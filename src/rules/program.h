/* The normal form of a rule file. All three syntaxes lower to it, and nothing later depends on which was used. */
#ifndef FY_RULES_PROGRAM_H
#define FY_RULES_PROGRAM_H

#include "base/diagnostics.h"
#include "base/map.h"
#include "builtin/builtin.h"

enum { FY_MAX_VARIABLES = 256 }; /* In one rule. */

typedef struct fy_relation fy_relation;

typedef enum {
    FY_GOAL_CALL,      /* `term` holds in `relation`. */
    FY_GOAL_BUILTIN,   /* `term`'s arguments satisfy `builtin`. */
    FY_GOAL_UNIFY,     /* `term`'s two arguments are equal. Once either is known, it binds the other. */
    FY_GOAL_DISTINCT,  /* `term`'s two arguments differ. Waits for both. */
    FY_GOAL_IS_FREE,   /* `term`'s one argument is a variable that nothing written before it has bound. If `term` is
                          not var/1, it only has to hold one. */
    FY_GOAL_AND,       /* Of any number of parts; with none it is true. */
    FY_GOAL_OR,        /* Of any number of parts; with none it is false. */
    FY_GOAL_NOT,       /* Of one part. */
    FY_GOAL_IF,        /* Three parts: the first solution of a condition, then, else. */
    FY_GOAL_CUT,       /* Prolog's. Never within a negation, a condition or an aggregate. */
    FY_GOAL_AGGREGATE, /* Of one part. `term`'s arguments are a template, the result, and perhaps a discriminator. */
} fy_goal_kind;

/* An aggregate takes the template once for each proof of its part or, given a discriminator, for each distinct pair of
 * discriminator and template. SUM, MAX and MIN evaluate the template as arithmetic, and the last two fail when there is
 * no solution. */
typedef enum { FY_COUNT_OF, FY_SUM_OF, FY_MAX_OF, FY_MIN_OF, FY_BAG_OF, FY_SET_OF } fy_aggregate_kind;

typedef struct fy_goal {
    fy_goal_kind kind;
    fy_span span;   /* FY_NOWHERE for most of what lowering invents. */
    uint32_t depth; /* Of its parts. At most FY_MAX_NESTING, so code may recurse into them. */
    const fy_term *term;
    const fy_term
        *written; /* What the author would call it, if its span does not say: it was passed, or is the prelude's. */
    union {
        const fy_relation *relation;
        const fy_builtin *builtin;
        fy_aggregate_kind aggregate;
        bool strict; /* Of a negation: every variable must be bound outside it, as in KIF. Otherwise one that is not
                        means "there is none". */
    };
    size_t part_count;
    const struct fy_goal *const *parts;
} fy_goal;

typedef struct {
    const fy_term *head;
    const fy_goal *body; /* NULL for a fact, which may still have variables. */
    const fy_relation *relation;
    uint32_t index; /* In the program's `rules`. */
    uint32_t variable_count;
    const char *const *variable_names;
    const fy_span *variable_spans; /* Where each first occurs. */
    fy_span span, head_span;
    bool implied; /* Made by lowering rather than written, as the frame rule of an operator-style game is. */
} fy_rule;

typedef FY_VECTOR(const fy_rule *) fy_rule_vector;

/* What a relation depends on, and so how long its rows stay valid. */
typedef enum { FY_STATIC, FY_PER_STATE, FY_PER_MOVE, FY_SCOPE_COUNT } fy_scope;

/* What `:- table` declares: that answers are not repeated, and perhaps that only the least or greatest is kept. */
typedef enum { FY_UNTABLED, FY_TABLE_ALL, FY_TABLE_MIN, FY_TABLE_MAX } fy_tabling;

struct fy_relation {
    const fy_term *name;
    uint32_t arity;
    uint32_t index;       /* In the program's `relations`. */
    fy_rule_vector rules; /* In file order. Empty for true/1, does/2 and a relation that is only called. */
    fy_scope scope;
    uint32_t component; /* The same for relations that call one another. */
    fy_tabling tabling;
    uint32_t moded_argument; /* The one that is least or greatest. */
    fy_span table_span;      /* Of the declaration. */
    bool defined;            /* It has rules or a declaration, or the engine supplies it. */
    bool only_facts;         /* Every rule is a ground fact. */
    bool recursive;
    bool may_loop; /* It leads to a recursion that is not tabled, on which Prolog might not end. */
    bool has_cut;  /* It or a relation that it calls has a goal whose meaning depends on what is bound: a cut, an if,
                      an aggregate, a moded table or a test for a free variable. */
    /* Its goals can run in any order, with any arguments free, and neither fail with an error nor run for ever: it and
     * all that it calls have only calls, unification, distinct, and, or and not, and no recursion through a compound
     * that holds a variable. */
    bool pure;
    bool library; /* It is from the prelude. Its rules have the span of the goal that calls it, and their goals none. */
    bool specialised; /* It is made for one goal that is passed to it, and shares its name with the others that are. */
    bool in_play;     /* Reachable from role, init, legal, next, goal, terminal or utility. */
    struct {
        const struct fy_head_key *keys; /* Sorted. None if the rules are few. */
        size_t count;
    } heads;
};

static inline bool fy_is_moded(const fy_relation *relation) {
    return relation->tabling == FY_TABLE_MIN || relation->tabling == FY_TABLE_MAX;
}

typedef enum {
    FY_ROLE,        /* role/1 */
    FY_INIT,        /* init/1 */
    FY_TRUE,        /* true/1 */
    FY_DOES,        /* does/2 */
    FY_LEGAL,       /* legal/2 */
    FY_NEXT,        /* next/1 */
    FY_GOAL,        /* goal/2 */
    FY_TERMINAL,    /* terminal/0 */
    FY_UTILITY,     /* utility/2 */
    FY_SEES,        /* sees/2 */
    FY_BASE,        /* base/1 */
    FY_INPUT,       /* input/2 */
    FY_VIEW,        /* view/3 */
    FY_MOVE_LABEL,  /* move_label/2 */
    FY_VIEW_COLOUR, /* view_colour/2 */
    FY_KEYWORD_COUNT
} fy_keyword;

typedef struct {
    fy_terms *terms; /* Borrowed. */
    fy_syntax syntax;
    bool operator_style;                           /* A role with no goal has the goal 0. */
    bool calls_sees;                               /* Play does, so sees/2 may be a helper of the author's own. */
    fy_rule_vector rules;                          /* In file order. */
    FY_VECTOR(fy_relation *) relations;            /* Callees before their callers, except within a cycle. */
    const fy_relation *keywords[FY_KEYWORD_COUNT]; /* Never NULL, though they may have no rules. */
    fy_map relations_by_name;

    /* For queries that pass goals; see expand/expand.h. */
    fy_map generics;
    int64_t symbols_made;
    _Atomic(uint32_t) *query_relations; /* How many they have made, each with an index beyond `relations`. */

    fy_arena arena;
} fy_program;

/* Lowers, analyses and validates a parsed file; whether its rules are safe is the planner's to say. The tree is not
 * retained. Free *program whatever the result. */
fy_status fy_program_build(fy_program *program, const fy_tree *tree, fy_terms *terms, fy_diagnostics *diagnostics);
void fy_program_free(fy_program *program);

/* NULL if no rule defines or calls it. In an operator-style game, a relation of its own hides a keyword of that name.
 */
const fy_relation *fy_program_relation(const fy_program *program, const fy_term *name, size_t arity);

/* Appends the rules whose heads may unify with `literal`, in file order. False when memory runs out. */
bool fy_rules_matching(const fy_relation *relation, const fy_term *literal, fy_rule_vector *rules);

/* The text of each paragraph of the prelude in turn, which begins with the name that it defines, and then NULL. */
const char *fy_prelude_at(size_t index);

/* Lowers a goal typed at a prompt into *query, a rule of no relation whose head lists the named variables that the goal
 * binds. Everything is allocated in `arena`. A relation that the program lacks is an error here. */
fy_status fy_program_query(const fy_program *program, const fy_node *goal, fy_arena *arena, fy_rule *query,
                           fy_diagnostics *diagnostics);

#endif
