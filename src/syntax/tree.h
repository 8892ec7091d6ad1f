/* What the parsers build: sentences as trees with source positions. Connectives are ordinary compounds here, under
 * the names that their syntax gives them:
 *
 *   Prolog  :-/2  :-/1  ,/2  ;/2  ->/2  \+/1 and the other operators; `not g` is not/1
 *   KIF     <=/n  not/1  or/n  and/n; names are in lower case, and (p) is the atom p
 *   infix   :-/2  ::/2  ==>/2  &/2  |/2  ~/1
 *
 * A chain of one of the connectives , ; & | is a single node with all the operands, so that a long body is not a deep
 * tree. Such a node, met as data, stands for the right-nested binary terms. */
#ifndef FY_SYNTAX_TREE_H
#define FY_SYNTAX_TREE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "syntax/source.h"
#include "syntax/term.h"

typedef enum { FY_SYNTAX_DETECT, FY_SYNTAX_PROLOG, FY_SYNTAX_KIF, FY_SYNTAX_INFIX } fy_syntax;

enum { FY_MAX_NESTING = 1000 };

typedef enum {
    FY_NODE_CONSTANT, /* `symbol` is an atom, an integer or a string. KIF's 007 is an atom. */
    FY_NODE_VARIABLE, /* `symbol` is an atom that spells it: X, ?x, or _ for an anonymous one. */
    FY_NODE_COMPOUND, /* `symbol` is the functor. */
    FY_NODE_LIST,     /* The children are the elements and then the tail, which is the constant [] unless written. */
} fy_node_kind;

typedef struct fy_node {
    fy_node_kind kind;
    uint32_t count;
    uint16_t depth; /* Of nesting below it: at most FY_MAX_NESTING. */
    bool chain;     /* Written as a chain of connectives, which KIF's (& a b c) and Prolog's ';'(a, b, c) are not. */
    bool loaded;    /* It names a file in a directive, and that has been read. */
    fy_span span;
    /* These three are set only in the copies that lowering makes. */
    bool library; /* It is from the prelude, and so names the prelude's relation rather than the game's. */
    bool passed;  /* It is part of a goal that was passed as a value. */
    bool closed;  /* It is a lambda whose own variables have been replaced by placeholders. */
    const fy_term *symbol;
    struct fy_node **children;
} fy_node;

typedef struct {
    fy_syntax syntax;
    FY_VECTOR(fy_node *) sentences;
    FY_VECTOR(fy_span) comments; /* In order, with their markers. */
    fy_map operators;            /* Those that Prolog has declared: from an atom's id to a fy_operator_set. */
    fy_quoting quoting;
    const fy_source *source; /* Of a tree of rules. Borrowed. */
    fy_arena arena;
} fy_tree;

void fy_tree_free(fy_tree *tree);

/* Whether `node` is a constant or a compound with this name, of any arity. */
bool fy_node_named(const fy_node *node, const char *name);

static inline bool fy_node_has_form(const fy_node *node, const char *name, size_t arity) {
    return node->count == arity && fy_node_named(node, name);
}

/* The term that `node` stands for, in which `variable` supplies each variable. NULL when memory runs out, or when
 * `variable` gives NULL. A chain may make a term that is deeper than FY_MAX_TERM_DEPTH. */
typedef const fy_term *fy_variable_maker(void *context, const fy_node *variable);
const fy_term *fy_node_term(const fy_node *node, fy_terms *terms, fy_variable_maker *variable, void *context);

#endif
