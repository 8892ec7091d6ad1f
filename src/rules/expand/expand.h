/* Prolog's goals as values, its grammar rules and its library, all rewritten as ordinary rules while lowering.
 *
 * A relation that takes a goal is *generic*: it has no rules itself, and each call gets an *instance* of it, in which
 * the goal that is passed stands where the parameter did. An instance keeps the relation's name and arguments, so
 * nothing later needs to know of it. The prelude's relations are instantiated in the same way, once for each place that
 * calls them, and that place is the one that their errors point at.
 *
 * As in builder.h, a function that makes a node returns NULL if it is given NULL, reports an error, or runs out of
 * memory. Nodes are never changed once another may share them. Private to src/rules. */
#ifndef FY_RULES_EXPAND_EXPAND_H
#define FY_RULES_EXPAND_EXPAND_H

#include "rules/lower.h"

/* How an argument is used: as data, as a grammar's body, or as a goal to which this many arguments are added. */
enum { FY_AS_DATA = -1, FY_AS_GRAMMAR = -2 };

typedef struct fy_clause_node {
    const fy_node *sentence;
    struct fy_clause_node *next;
} fy_clause_node;

/* A generic relation of the game, or any relation of the prelude. */
typedef struct {
    const fy_relation *declared; /* NULL in the prelude. */
    fy_clause_node *first, *last;
    size_t clause_count;
    int *uses; /* For each argument. */
    bool takes_goals;
} fy_definition;

typedef struct {
    fy_relation *relation;
    const fy_definition *definition;
    const fy_node *call; /* Its goals, with variables of their own. */
    fy_span site;
    unsigned generation; /* How many instances led to this one. */
} fy_instance_request;

typedef FY_VECTOR(const fy_node *) fy_node_vector;

struct fy_expansion {
    const fy_tree *tree; /* NULL while a query is lowered. */
    fy_map library;      /* The definitions read so far, by fy_signature. */
    fy_map library_names;
    fy_map instances; /* From a term that identifies one to its relation. */
    FY_VECTOR(fy_instance_request) requests;
    fy_instance_request current; /* Zeroed while a written rule is lowered. */
    bool met_variable;           /* Some variable stands where a goal does. */
    bool exhausted;              /* A limit has been reported. */
    size_t work;
    int64_t symbols_made;
    fy_arena arena;
};

/* nodes.c */

#define FY_NODES(...) FY_COUNT(((const fy_node *[]){__VA_ARGS__})), ((const fy_node *[]){__VA_ARGS__})

/* A copy of `like` with other children. */
fy_node *fy_remake_node(fy_builder *builder, const fy_node *like, size_t count, const fy_node *const *children);
/* It means the built-in or the construct, whatever the game defines. */
fy_node *fy_make_node(fy_builder *builder, const char *name, fy_span span, size_t count,
                      const fy_node *const *children);
/* A variable that differs from all others, though it is spelt like `symbol`. */
fy_node *fy_fresh_variable(fy_builder *builder, const fy_term *symbol, fy_span span);
/* The goal that call(Closure, Arguments...) runs. */
fy_node *fy_add_arguments(fy_builder *builder, const fy_node *closure, size_t count, const fy_node *const *arguments);
bool fy_is_anonymous(const fy_node *node);
size_t fy_count_variable(const fy_node *node, const fy_term *symbol);

/* Counts work towards the limit on what expansion may make. False once that is passed. */
bool fy_spend(fy_builder *builder, size_t work);

typedef struct {
    fy_builder *builder;
    fy_map values;                /* From a variable's symbol to the node that replaces it. */
    bool renames;                 /* Every other variable becomes a fresh one. */
    bool names_anonymous;         /* Each _ does, so that the copy can be used twice. */
    bool opens;                   /* Placeholders are replaced rather than variables. */
    bool library, passed;         /* These flags are set throughout, but not in the values. */
    const fy_span *span;          /* If not NULL, it replaces every span. */
    const fy_span *variable_span; /* And this, those of variables. */
    fy_arena *arena;              /* For the copy, if it must outlive the expansion. */
} fy_copier;

bool fy_set_value(fy_copier *copier, const fy_term *symbol, const fy_node *value);
const fy_node *fy_copy_node(fy_copier *copier, const fy_node *node);
/* Copies, and then frees the copier. */
const fy_node *fy_copy_once(fy_copier *copier, const fy_node *node);

typedef enum { FY_FITS, FY_MAY_FIT, FY_CLASHES } fy_fit;

/* Gives the variables of `pattern` the parts of `node` that they stand against, as far as its text shows them. */
fy_fit fy_fit_pattern(fy_copier *copier, const fy_node *pattern, const fy_node *node);

/* positions.c */

typedef struct {
    const fy_term *symbol;
    int use;
} fy_called;

typedef FY_VECTOR(fy_called) fy_called_vector;

/* How `goal`, itself used as `use`, uses its argument at `position`. */
int fy_use_of(fy_builder *builder, const fy_node *goal, int use, uint32_t position);
bool fy_is_control_construct(const fy_builder *builder, const fy_node *goal, int use);
/* Whether each of its goals runs only once those before it hold. */
bool fy_is_sequence(const fy_builder *builder, const fy_node *goal, int use);
bool fy_is_lambda(const fy_node *node);
const fy_node *fy_lambda_parameters(const fy_node *lambda);
/* What the name means with this many arguments, if that is a definition. */
const fy_definition *fy_definition_of(fy_builder *builder, const fy_node *name, size_t arity);
/* Appends the variables that `goal` calls, but for those whose values an earlier part of it lists. */
void fy_list_called(fy_builder *builder, const fy_node *goal, int use, fy_called_vector *called);
fy_definition *fy_new_definition(fy_arena *arena, size_t arity);
bool fy_add_clause(fy_definition *definition, fy_arena *arena, const fy_node *sentence);
/* Notes which arguments of the head the body calls. True if that is news. Without a definition, whether any is. */
bool fy_note_uses(fy_builder *builder, fy_definition *definition, const fy_node *head, const fy_node *body);

/* choices.c */

/* Whether `goal` holds only if the variable is one of some goals that the text lists. */
bool fy_lists_goals(fy_builder *builder, const fy_node *goal, const fy_term *symbol);
/* Replaces each call of such a variable in the body by a choice among them. `whole` is the sentence or the query. */
const fy_node *fy_resolve_goals(fy_builder *builder, const fy_node *whole, const fy_node *body);

/* lambdas.c */

typedef const fy_goal *fy_goal_lowering(fy_builder *builder, const fy_node *node);
/* Lowers `node` with `lower`, once each lambda that it passes or is has been closed. */
const fy_goal *fy_lower_closed(fy_builder *builder, const fy_node *node, fy_goal_lowering *lower);

/* prelude.c */

const fy_definition *fy_prelude_definition(fy_builder *builder, const fy_term *name, size_t arity);

/* grammar.c */

const fy_node *fy_translate_grammar_rule(fy_builder *builder, const fy_node *rule);

#endif
