/* The state of lowering, and the pieces from which rules are made. Private to this folder.
 * A function that makes a term or a goal returns NULL if it is given NULL, reports an error, or runs out of memory. So
 * a nest of calls is checked once, by fy_finish_rule. */
#ifndef FY_RULES_BUILDER_H
#define FY_RULES_BUILDER_H

#include "rules/variables.h"

/* The rule being made. */
typedef struct {
    const fy_node *sentence;
    size_t earlier_errors;
    uint32_t variable_count;
    fy_variables bound; /* By the goals written before this one. */
    fy_variables in_head;
    fy_variables perhaps_bound; /* By the caller, or by only some branches of an earlier goal. */
    unsigned copies;            /* How often the rest of the body was copied into branches. */
    unsigned depth;             /* Of the goals being lowered. */
    unsigned groupings;         /* How many setof and bagof goals enclose this one. */
} fy_open_rule;

typedef struct {
    const fy_program *program;
    fy_program *growing; /* The same program, or NULL while a query is lowered. */
    fy_arena *arena;
    fy_diagnostics *diagnostics;
    fy_map state_facts;      /* Of an operator-style game: the kinds of fact that are queried bare, by fy_signature. */
    const fy_term *module;   /* The name that a Prolog file gives itself, if any. */
    fy_map loaded_modules;   /* The names that its other files give themselves. */
    const fy_source *source; /* NULL for a query. */
    const fy_node *unknown_library; /* One that the file imports and ferry lacks. */
    struct fy_expansion *expansion; /* NULL unless the syntax is Prolog. */
    fy_open_rule rule;
    const fy_term *variable_symbols[FY_MAX_VARIABLES]; /* NULL for those that no node can name. */
    const char *variable_names[FY_MAX_VARIABLES];
    fy_span variable_spans[FY_MAX_VARIABLES];
} fy_builder;

#define FY_TERMS(...) FY_COUNT(((const fy_term *[]){__VA_ARGS__})), ((const fy_term *[]){__VA_ARGS__})
#define FY_GOALS(...) FY_COUNT(((const fy_goal *[]){__VA_ARGS__})), ((const fy_goal *[]){__VA_ARGS__})

static inline uint64_t fy_signature(const fy_term *name, size_t arity) {
    return ((uint64_t)name->id + 1) << 32 | (uint32_t)arity;
}

/* A relation that fy_program_relation does not find until it is published. */
fy_relation *fy_new_relation(fy_builder *builder, const fy_term *name, size_t arity);
/* Gives `relation` its name, unless another has it. */
bool fy_publish_relation(fy_builder *builder, fy_relation *relation);
/* Finds or makes a relation, and marks it as defined. */
fy_relation *fy_define_relation(fy_builder *builder, const fy_term *name, size_t arity);
bool fy_game_defines(const fy_builder *builder, const fy_node *literal);

void fy_start_rule(fy_builder *builder, const fy_node *sentence);
/* Gives the variables made since fy_start_rule to *rule. False, with an error reported, if it is not `complete`. */
bool fy_finish_rule(fy_builder *builder, fy_rule *rule, bool complete);
/* Finishes a rule and adds it to the program. Its body may be an empty conjunction, but not NULL. */
void fy_add_rule(fy_builder *builder, fy_rule rule);

/* `name` must outlive the program. */
const fy_term *fy_new_variable(fy_builder *builder, const char *name, fy_span span);
/* Of the variable that a node's symbol names. If there is none yet, the rule's number of variables. */
uint32_t fy_variable_number(const fy_builder *builder, const fy_term *symbol);
const fy_term *fy_lower_term(fy_builder *builder, const fy_node *node);
/* As fy_lower_term, but a number becomes the atom that spells it, since KIF may name a proposition so. */
const fy_term *fy_lower_literal(fy_builder *builder, const fy_node *node);
const fy_term *fy_make_term(fy_builder *builder, const char *name, size_t arity, const fy_term *const *args);

/* These two return a goal whose kind-specific field the caller may still set. */
fy_goal *fy_make_leaf(fy_builder *builder, fy_goal_kind kind, fy_span span, const fy_term *term);
fy_goal *fy_make_branch(fy_builder *builder, fy_goal_kind kind, fy_span span, size_t count,
                        const fy_goal *const *parts);
/* A conjunction or disjunction, which for a single part is that part. */
const fy_goal *fy_make_chain(fy_builder *builder, fy_goal_kind kind, fy_span span, size_t count,
                             const fy_goal *const *parts);
const fy_goal *fy_make_truth(fy_builder *builder, fy_span span, bool value);
const fy_goal *fy_make_call(fy_builder *builder, fy_span span, const fy_relation *relation, const fy_term *term);
const fy_goal *fy_make_keyword_call(fy_builder *builder, fy_span span, fy_keyword keyword, size_t arity,
                                    const fy_term *const *args);
/* `term` names a built-in of the game's syntax. */
const fy_goal *fy_make_builtin(fy_builder *builder, fy_span span, const fy_term *term);
/* Calls the game's own relation or state fact, whether or not it is defined. */
const fy_goal *fy_make_lookup(fy_builder *builder, fy_span span, const fy_term *term);

/* The variables that have values after any solution of `goal`, which may be NULL. */
fy_variables fy_bound_by(const fy_goal *goal);
/* And those that have after some of them. */
fy_variables fy_bound_in_some_branch(const fy_goal *goal);
/* `name` applied to the variables in `set`. */
const fy_term *fy_make_tuple(fy_builder *builder, const char *name, const fy_variables *set);

#endif
