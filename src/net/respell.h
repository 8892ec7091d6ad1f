/* ferry reads KIF in any letter case, and (noop) as noop. Other programs tell such spellings apart, so a term goes back
 * to them as the rules spell it. */
#ifndef FY_NET_RESPELL_H
#define FY_NET_RESPELL_H

#include "game/game.h"
#include "net/protocol.h"

typedef struct {
    const fy_game *game;
    fy_tree tree; /* Empty unless the rules are in KIF. */
    /* A place is one argument of a relation or function. Places between which values flow are joined in a set. */
    fy_map places;         /* From a name, an arity and an index to a place. */
    fy_u32_vector parents; /* By place. The root of a set is its own parent. */
    fy_map first_in_set;   /* From a set, a name and an arity to the first node that has them. */
    fy_map bracketed;      /* The atoms that are somewhere an argument in brackets. */
    fy_map variables;      /* While a sentence is read: the first place of each of its variables. */
    bool failed;
} fy_respeller;

/* False when memory runs out. Free *respeller whatever the result. */
bool fy_respeller_open(fy_respeller *respeller, const fy_game *game);
void fy_respeller_free(fy_respeller *respeller);

/* Appends a move. Each part is spelt as in the head of the role's `legal` rule or, where that has a variable, as at the
 * places from which the value can come. */
void fy_respell_move(const fy_respeller *respeller, const fy_term *role, const fy_term *move, fy_text *out);

/* Appends KIF as fy_write_plain gives it, with brackets around every use of an atom that the rules ever bracket. Rules,
 * roles and moves that all pass through this agree in spelling. */
void fy_restore_brackets(const fy_respeller *respeller, fy_slice plain, fy_text *out);

#endif
