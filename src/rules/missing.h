/* Calls of what neither the game nor ferry defines. Private to this folder. */
#ifndef FY_RULES_MISSING_H
#define FY_RULES_MISSING_H

#include "rules/program.h"

/* The error for a query that calls `literal`, whose relation the program lacks. */
void fy_report_unknown(const fy_program *program, const fy_term *literal, fy_span span, fy_diagnostics *diagnostics);

#endif
