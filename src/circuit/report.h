/* What someone tuning a game, or ferry itself, wants to know about the building of a circuit. */
#ifndef FY_CIRCUIT_REPORT_H
#define FY_CIRCUIT_REPORT_H

#include "base/error.h"

#include <stddef.h>

enum { FY_MAX_STAGES = 16 };

typedef struct {
    const char *name;
    double seconds;                    /* Of wall time. */
    size_t facts, moves, gates, wires; /* After the stage. Wires are the inputs of all gates. */
} fy_stage;

typedef struct {
    fy_stage stages[FY_MAX_STAGES];
    size_t stage_count;
    uint32_t horizon; /* The number of moves that the circuit was grounded for, or 0 if it covers all play. */
    size_t phases;    /* The length of the cycle of turns that playouts are specialised for. */
    fy_error refusal; /* Why there is no circuit, if its status is not FY_OK. */
} fy_circuit_report;

#endif
