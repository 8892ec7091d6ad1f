/* From rules to gates. */
#ifndef FY_CIRCUIT_GROUND_GROUND_H
#define FY_CIRCUIT_GROUND_GROUND_H

#include "circuit/circuit.h"
#include "circuit/report.h"
#include "eval/eval.h"

typedef struct {
    const fy_program *program;
    const fy_statics *statics;
    const fy_term_vector *roles, *start;
    uint32_t horizon;        /* How many moves to cover, if facts keep coming. */
    fy_eval_limits limits;   /* For the whole of grounding. They count work, so every machine gives up alike. */
    const fy_budget *budget; /* May be NULL. */
} fy_ground_request;

/* Fills an empty circuit, which the caller frees whatever the result. FY_LIMIT says why it cannot be done. */
fy_status fy_ground(const fy_ground_request *request, fy_circuit *circuit, fy_circuit_report *report, fy_error *error);

#endif
