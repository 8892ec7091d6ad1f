/* One move of both games as one circuit, for a SAT solver to reason about.
 *
 * The facts of both are put in classes, with the claim that those of a class change together: in every pair of states
 * that play reaches, all of them are as at the start, or none is. Those of class 0 never change. The circuit has one
 * input for each class, so whatever the games compute alike is the same gate, whatever they call their facts. The claim
 * is only a guess, and a move that breaks it is a failure like any other. So a wrong guess costs only time. */
#ifndef FY_DESIGN_COMPARE_STEP_H
#define FY_DESIGN_COMPARE_STEP_H

#include "circuit/sat.h"
#include "design/compare/product.h"

/* It must stay where it is. */
typedef struct {
    fy_product product; /* Its fact c says that those of class c have changed. */

    /* By fact, the old circuit's first. */
    size_t count, first[FY_SIDES];
    uint32_t *classes;
    fy_wire *initial; /* FY_LOW or FY_HIGH. */
    fy_wire *facts;   /* For a copy of the circuits. */
    fy_wire *changed; /* After the move, the fact is not as at the start. */

    /* By class, of which there is at most one for each fact, beside class 0. */
    size_t class_count;
    fy_wire *class_changed; /* After the move. */
    uint32_t *offshoots;

    fy_wire disagreement; /* Before the move. */
    fy_wire escape;       /* A circuit cannot answer for the move, or for the state after it. */
    fy_wire failure;      /* That, or the move parts a class, or the games disagree after it. */
} fy_step;

/* FY_LIMIT unless the circuits can be compared, and agree at the start. Free *step whatever the result. */
fy_status fy_step_start(fy_step *step, fy_comparer *comparer, fy_error *error);
void fy_step_free(fy_step *step);

/* Classes facts by how random play has changed them and, with `by_name`, by their names where both games have those. */
fy_status fy_step_guess_classes(fy_step *step, bool by_name, fy_error *error);
/* Builds the circuit for the present classes. */
fy_status fy_step_build(fy_step *step, fy_error *error);
/* The wire of a fact before the move. */
fy_wire fy_step_fact(const fy_step *step, size_t fact);

/* Splits the classes that the solver's move parts, and says whether there were any. `literals` is as in encode.h. */
bool fy_step_split_classes(fy_step *step, const fy_sat *sat, const fy_wire *literals);

#endif
