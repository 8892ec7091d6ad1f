/* CaDiCaL from C. Its own C interface survives no failed allocation: it lets exceptions through, and does not check
 * the buffer in which it passes on learnt clauses. */
#ifndef FY_CIRCUIT_CADICAL_H
#define FY_CIRCUIT_CADICAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct fy_cadical fy_cadical;

/* Literals are as in DIMACS. */
typedef struct {
    const int *added, *assumed; /* Each clause that is added ends in 0. */
    size_t added_count, assumed_count;
    int conflicts; /* The most that it may take. */
    bool (*must_stop)(void *context);
    void (*learnt)(void *context, int literals);
    void *context;
} fy_cadical_search;

enum { FY_CADICAL_SATISFIABLE = 10, FY_CADICAL_UNSATISFIABLE = 20 };

/* Makes *solver if it is NULL. False when memory runs out, after which the solver can only be freed. */
bool fy_cadical_solve(fy_cadical **solver, const fy_cadical_search *search, int *result);
bool fy_cadical_value(fy_cadical *solver, int variable);
void fy_cadical_free(fy_cadical *solver); /* Accepts NULL. */

#endif
