/* What someone tuning a game, or ferry itself, wants to know about the building of a circuit. */
#ifndef FY_CIRCUIT_REPORT_H
#define FY_CIRCUIT_REPORT_H

#include "base/error.h"
#include "circuit/circuit.h"

enum { FY_MAX_STAGES = 24 };

typedef struct {
    const char *name;
    double seconds;                    /* Of wall time. */
    size_t facts, moves, gates, wires; /* After the stage. Wires are the inputs of all gates. */
} fy_stage;

typedef struct {
    fy_stage stages[FY_MAX_STAGES];
    size_t stage_count;
    uint32_t horizon;          /* The number of moves that the circuit was grounded for, or 0 if it covers all play. */
    size_t phases;             /* The length of the cycle of turns that playouts are specialised for. */
    size_t step_operations;    /* Vector operations for one move of random play, the choice of it aside. */
    size_t machine_code_bytes; /* 0 if the kernel interprets. */
    /* Each of these says nothing while its status is FY_OK. */
    fy_error refusal;  /* Why there is no circuit. */
    fy_error deferral; /* Why one of its cones is left to the evaluator. */
    fy_error border;   /* What lies beyond its horizon. */
} fy_circuit_report;

/* A stage is timed from the first of these calls to the second, which also measures `circuit` unless it is NULL. */
fy_stage *fy_begin_stage(fy_circuit_report *report, const char *name);
void fy_end_stage(fy_stage *stage, const fy_circuit *circuit);

#endif
