/* Interned terms: two terms of one store are equal exactly when their addresses are.
 * A store only grows until it is rewound, and any number of threads may use it at once. */
#ifndef FY_SYNTAX_TERM_H
#define FY_SYNTAX_TERM_H

#include "base/arena.h"
#include "base/vector.h"

typedef enum { FY_VARIABLE, FY_INTEGER, FY_STRING, FY_ATOM, FY_COMPOUND } fy_term_kind; /* In the standard order. */

/* Code may recurse into a term's arguments, since `depth` is bounded, but must loop along the tail of a list. */
enum { FY_MAX_TERM_DEPTH = 1024 };

typedef struct fy_term fy_term;
struct fy_term {
    uint8_t kind;
    bool ground;
    uint16_t depth; /* Of nesting, where a flat list counts as one level. Saturates. */
    uint32_t size;  /* The number of symbols when written out. Saturates. */
    uint32_t hash;  /* Of the content, so the same on every run. */
    uint32_t id;    /* Dense, from 0, in order of creation. */
    uint32_t arity; /* 0 unless compound. */
    union {
        uint32_t variable; /* Its number within a rule. */
        int64_t value;
        const char *name;       /* Of an atom or a string: UTF-8, with no NUL inside. */
        const fy_term *functor; /* An atom. */
    };
    const fy_term *args[];
};

typedef FY_VECTOR(const fy_term *) fy_term_vector;
typedef struct fy_terms fy_terms;

#define FY_NIL_NAME "[]"
#define FY_CONS_NAME "[|]"

fy_terms *fy_terms_new(void);
void fy_terms_free(fy_terms *terms);
size_t fy_terms_bytes(const fy_terms *terms);
/* What it will take with `percent` more terms. Its table doubles, and a budget must stop before that. */
size_t fy_terms_forecast(const fy_terms *terms, unsigned percent);
const fy_term *fy_term_by_id(const fy_terms *terms, uint32_t id);

/* A moment in the life of a store. */
typedef struct {
    uint32_t count; /* Of its terms. */
    fy_arena arena;
    struct fy_term_table *table;
} fy_terms_mark;

fy_terms_mark fy_terms_now(fy_terms *terms);
/* Frees every term that was made after the mark. Nothing may still hold one, and no other thread use the store. */
void fy_terms_rewind(fy_terms *terms, const fy_terms_mark *mark);

/* Constructors return NULL when memory runs out, or when given NULL, so a nest of calls is checked once. */
const fy_term *fy_atom(fy_terms *terms, const char *name);
const fy_term *fy_atom_sized(fy_terms *terms, const char *name, size_t length);
const fy_term *fy_string(fy_terms *terms, const char *text, size_t length);
const fy_term *fy_integer(fy_terms *terms, int64_t value);
const fy_term *fy_variable(fy_terms *terms, uint32_t number);
/* With no arguments, this is the functor itself. */
const fy_term *fy_compound(fy_terms *terms, const fy_term *functor, size_t arity, const fy_term *const *args);
const fy_term *fy_nil(const fy_terms *terms);
const fy_term *fy_cons(fy_terms *terms, const fy_term *head, const fy_term *tail);
const fy_term *fy_list(fy_terms *terms, size_t count, const fy_term *const *items);

/* The empty list is the first term of every store. As in SWI-Prolog, it is not the atom '[]', and comes before all
 * atoms. */
static inline bool fy_is_nil(const fy_term *term) {
    return term->id == 0;
}

/* A lambda's own variable, as it stands in the lambda when that is passed as a value. It prints as its name. No text
 * can spell one, since its functor is the empty list. */
static inline bool fy_is_placeholder(const fy_term *term) {
    return term->kind == FY_COMPOUND && fy_is_nil(term->functor);
}

/* The functor of a compound; any other term is its own. */
static inline const fy_term *fy_functor(const fy_term *term) {
    return term->kind == FY_COMPOUND ? term->functor : term;
}

/* Whether `term` is the atom or compound `name`/`arity`. */
bool fy_term_is(const fy_term *term, const char *name, size_t arity);

/* Prolog's standard order: variables, integers, strings, atoms, then compounds by arity, name and arguments. */
int fy_term_compare(const fy_term *left, const fy_term *right);
/* Sorts into the standard order. */
void fy_terms_sort(const fy_term **items, size_t count);

/* What Prolog's double quotes make of the text between them. */
typedef enum { FY_AS_STRING, FY_AS_CODES, FY_AS_CHARS, FY_AS_ATOM } fy_quoting;
typedef struct fy_operator_set fy_operator_set;

/* The store also has the notation that its game declares, so that its terms are typed and printed as they are written
 * in the rules. That is set while loading, before threads share the store. */
fy_quoting fy_terms_quoting(const fy_terms *terms);
void fy_terms_set_quoting(fy_terms *terms, fy_quoting quoting);
const fy_operator_set *fy_atom_operators(const fy_term *atom); /* NULL if none is declared. */
bool fy_atom_set_operators(fy_terms *terms, const fy_term *atom, const fy_operator_set *operators, size_t size);

#endif
