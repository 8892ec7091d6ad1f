/* Groups of the pieces of split facts (eval/places.h), such as the places of a list. Their form suggests them. */
#ifndef FY_SEARCH_BOUNDS_PLACE_GROUPS_H
#define FY_SEARCH_BOUNDS_PLACE_GROUPS_H

#include "search/bounds/invariants.h"

/* Appends groups that are likely to have one true fact each. False when memory runs out. */
bool fy_suggest_place_groups(const fy_circuit *circuit, fy_invariants *suggested);

#endif
