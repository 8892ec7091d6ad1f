/* What the families of built-ins share. */
#ifndef FY_BUILTIN_SOLVE_H
#define FY_BUILTIN_SOLVE_H

#include "builtin/builtin.h"

#include <string.h>

/* Arguments, as the bits of a mode. */
enum { ARG1 = 1, ARG2 = 2, ARG3 = 4, ARG4 = 8, ARG5 = 16 };

/* Each family ends with a row that has no name. */
extern const fy_builtin fy_number_builtins[], fy_term_builtins[], fy_list_builtins[], fy_set_builtins[],
    fy_text_builtins[], fy_substring_builtins[], fy_character_builtins[], fy_format_builtins[], fy_infix_builtins[];

#define FY_SOLUTION(...) ((const fy_term *const[FY_MAX_BUILTIN_ARITY]){__VA_ARGS__})

/* Yields a solution if it agrees with the known arguments. False when no more are wanted, or with a failure in
 * *status. */
bool fy_offer(fy_builtin_call *call, const fy_term *const *solution, fy_status *status);
/* Offers the only solution. */
fy_status fy_answer(fy_builtin_call *call, const fy_term *const *solution);
/* Offers the only solution, which differs from the call in one argument. */
fy_status fy_answer_at(fy_builtin_call *call, size_t position, const fy_term *value);
/* Ends a test, all of whose arguments are known. */
fy_status fy_answer_if(fy_builtin_call *call, bool holds);

/* arithmetic.c: the sign of the difference of two expressions, which need not be whole. */
fy_status fy_compare_values(const fy_builtin_call *call, const fy_term *left, const fy_term *right, int *order);

/* Fails with "expected `kind`", such as "an integer". */
fy_status fy_wrong_type(const fy_builtin_call *call, const char *kind, const fy_term *found);
fy_status fy_overflow(const fy_builtin_call *call);
fy_status fy_list_too_long(const fy_builtin_call *call);
/* Fails unless each known argument in the set is an integer. */
fy_status fy_require_integers(const fy_builtin_call *call, unsigned arguments);
/* Fails if the argument is known, and is not an integer from 0 up. */
fy_status fy_require_natural(const fy_builtin_call *call, size_t position);

static inline bool fy_is_cons(const fy_term *term) {
    return term->arity == 2 && term->functor->name[0] == FY_CONS_NAME[0] &&
           strcmp(term->functor->name, FY_CONS_NAME) == 0;
}

/* Counts the cells of a list, and returns what follows them: [] if the list is proper. */
const fy_term *fy_list_end(const fy_term *list, size_t *length);
bool fy_is_list(const fy_term *term);
bool fy_list_has(const fy_term *list, const fy_term *element);
/* Appends the elements in the cells of `list`, however it ends. */
fy_status fy_list_elements(const fy_builtin_call *call, const fy_term *list, fy_term_vector *elements);
/* Fails unless `list` is a proper list. */
fy_status fy_require_list(const fy_builtin_call *call, const fy_term *list);
/* The first `count` of `elements`, followed by `tail`. */
const fy_term *fy_list_onto(fy_terms *terms, const fy_term_vector *elements, size_t count, const fy_term *tail);

/* Changes the elements of a list in place. */
typedef fy_status fy_list_edit(fy_builtin_call *call, fy_term_vector *elements);
/* Answers with the list in argument `from`, edited, as argument `to`. */
fy_status fy_answer_edited(fy_builtin_call *call, size_t from, size_t to, fy_list_edit *edit);

#endif
