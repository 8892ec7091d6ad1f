/* From rules to gates. */
#ifndef FY_CIRCUIT_GROUND_GROUND_H
#define FY_CIRCUIT_GROUND_GROUND_H

#include "circuit/circuit.h"
#include "circuit/ground/split.h"
#include "circuit/report.h"
#include "eval/eval.h"

enum { FY_FIRST_HORIZON = 32 };

/* How far building has come, for a budget's callback to read. A zeroed one is at the start. */
typedef struct fy_ground_meter {
    uint64_t steps;                  /* But for those of the attempt under way. */
    const struct fy_domain *attempt; /* Or NULL. */
} fy_ground_meter;

uint64_t fy_ground_steps(const fy_ground_meter *meter);

typedef struct {
    const fy_program *program;
    const fy_statics *statics;
    const fy_term_vector *roles, *start;
    uint32_t horizon;        /* How many moves to cover, if facts keep coming. */
    fy_eval_limits limits;   /* For one way of grounding. They count work, so every machine gives up alike. */
    const fy_budget *budget; /* May be NULL. */
    fy_ground_meter *meter;  /* Likewise. */
    bool whole_facts;        /* None may be split. */
} fy_ground_request;

/* Fills an empty circuit, and says in *splits which facts it holds place by place. The caller frees both whatever the
 * result. FY_LIMIT says why it cannot be done; or FY_INVALID does, if play was seen to raise an error. */
fy_status fy_ground(const fy_ground_request *request, fy_circuit *circuit, fy_splits *splits, fy_circuit_report *report,
                    fy_error *error);

#endif
