/* The order in which the passes run. */
#ifndef FY_CIRCUIT_SIMPLIFY_H
#define FY_CIRCUIT_SIMPLIFY_H

#include "base/budget.h"
#include "circuit/report.h"

/* `report` and `budget` may be NULL. */
fy_status fy_simplify(fy_circuit *circuit, fy_circuit_report *report, const fy_budget *budget, fy_error *error);

/* Simplifies further for random play. The result no longer has the shape of the rules, nor all of their moves. */
fy_status fy_simplify_for_playouts(fy_circuit *circuit, const fy_budget *budget, fy_error *error);

#endif
