/* The stages of a conversion. Private to this folder. */
#ifndef FY_CONVERT_CONVERTER_H
#define FY_CONVERT_CONVERTER_H

#include "convert/convert.h"
#include "rules/variables.h"

/* A rule in the target's own words, with its connectives as terms. */
typedef struct {
    const fy_term *head, *body; /* `body` is NULL for a fact. */
} fy_clause;

typedef struct {
    const char *title; /* For messages. */
    const char *conjunction, *disjunction, *negation, *distinct;
    char comment;
} fy_dialect;

typedef struct {
    const fy_program *program;
    const fy_source *source;
    fy_syntax target;
    const fy_dialect *dialect;
    fy_text *out;
    bool out_of_memory;

    fy_map names;     /* From a relation to its new name, if it has one. */
    fy_map taken;     /* The names of all relations, old and new, in lower case. */
    fy_map constants; /* From each constant in lower case to its spelling. */
    uint64_t *inputs; /* For each relation, the arguments that its callers should bind. */
    uint64_t *given;  /* And those that every caller does bind. */
    fy_map recursive; /* The names, as written out, of relations and helpers that may be on a cycle. */
    size_t helper_count;
    const fy_term *same; /* The name of the helper same(X, X), once an infix rule has needed it. */

    /* Of the rule in hand. */
    const fy_rule *rule;
    FY_VECTOR(fy_clause) helpers;
    fy_error obstacle; /* The first thing in it that the target cannot express. */
    const char *variable_names[FY_MAX_VARIABLES];
} fy_converter;

/* naming.c */
void fy_name_relations(fy_converter *converter);
const fy_term *fy_relation_name(const fy_converter *converter, const fy_relation *relation);
const fy_term *fy_fresh_name(fy_converter *converter, const char *stem);
const fy_term *fy_helper_name(fy_converter *converter, const char *purpose);
const fy_rule *fy_first_caller(const fy_program *program, const fy_relation *relation); /* NULL if there is none. */
/* Whether it is a keyword that KIF allows only in heads, and some rule calls it. */
bool fy_needs_stand_in(const fy_converter *converter, const fy_relation *relation);
void fy_name_variables(fy_converter *converter, const fy_rule *rule, fy_clause clause);
/* Records an obstacle unless the target can spell all the arguments of `literal`. */
void fy_check_arguments(fy_converter *converter, const fy_term *literal, fy_span span);

/* order.c */
void fy_find_inputs(fy_converter *converter);
/* The variables of a rule that may be taken as bound when its goals are ordered. */
fy_variables fy_given_variables(const fy_converter *converter, const fy_rule *rule);
/* The variables that a goal leaves bound, and all that it mentions. */
fy_variables fy_goal_binds(const fy_goal *goal);
fy_variables fy_goal_mentions(const fy_goal *goal);
/* The parts of a conjunction, each after those that bind what it needs, and otherwise as written. `visible` are the
 * variables that anything may bind. The caller frees the array. */
const fy_goal **fy_order_goals(fy_converter *converter, const fy_goal *conjunction, fy_variables bound,
                               fy_variables visible);

/* translate.c */
fy_clause fy_translate_rule(fy_converter *converter, const fy_rule *rule);
void fy_cannot_express(fy_converter *converter, fy_span span, const char *help, const char *format, ...) FY_PRINTF(4);
void fy_add_helper(fy_converter *converter, const fy_term *head, const fy_term *body);
const fy_term *fy_apply(fy_converter *converter, const char *name, size_t arity, const fy_term *const *args);

#define FY_APPLY(converter, name, ...)                                                                                 \
    fy_apply(converter, name, FY_COUNT(((const fy_term *[]){__VA_ARGS__})), (const fy_term *[]){__VA_ARGS__})

/* standard.c */
fy_clause fy_standard_kif(fy_converter *converter, fy_clause clause);

/* join.c: the text of all the files as one, in their own syntax. */
void fy_join_files(const fy_game *game, const fy_tree *tree, fy_text *out);

/* layout.c */
void fy_write_clause(const fy_converter *converter, fy_clause clause, fy_text *out);

/* declarations.c */
void fy_write_declarations(const fy_converter *converter);

/* Notes a failed allocation, and passes `term` on. */
static inline const fy_term *fy_checked(fy_converter *converter, const fy_term *term) {
    converter->out_of_memory |= !term;
    return term;
}

#endif
