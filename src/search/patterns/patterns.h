/* Finds shortest lines by A*, with lower bounds from pattern databases that are derived from the circuit. */
#ifndef FY_SEARCH_PATTERNS_PATTERNS_H
#define FY_SEARCH_PATTERNS_PATTERNS_H

#include "search/puzzle/exact.h"

extern const fy_exact_method fy_pattern_search;

#endif
