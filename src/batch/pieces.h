/* Names for the pieces in which a circuit holds a list or a long tuple (circuit/ground/split.h). That there is a fact
 * peg(1, [3]) is peg(1, _), and that its list begins with 3 is part(peg(1, _), [2, 1], 3): the fact, the positions of
 * the arguments on the way down, and the symbol there. */
#ifndef FY_BATCH_PIECES_H
#define FY_BATCH_PIECES_H

#include "syntax/term.h"

/* Fills *names with a ground term for each of `facts`. A whole fact is its own name. False when memory runs out. */
bool fy_name_pieces(fy_terms *terms, const fy_term_vector *facts, fy_term_vector *names);

#endif
