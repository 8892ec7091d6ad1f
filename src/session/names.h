/* The names that occur in a game's rules, for completing a word and for noticing a misspelt one. */
#ifndef FY_SESSION_NAMES_H
#define FY_SESSION_NAMES_H

#include "game/game.h"

typedef struct {
    fy_term_vector atoms;
    fy_map known;
} fy_names;

/* Fills zeroed names. */
fy_status fy_names_collect(fy_names *names, const fy_program *program, fy_error *error);
void fy_names_free(fy_names *names);

/* The first atom in `term` that the rules do not have, or NULL. */
const fy_term *fy_names_unknown(const fy_names *names, const fy_term *term);
/* The name that `atom` may be a misspelling of, or NULL. */
const fy_term *fy_names_nearest(const fy_names *names, const fy_term *atom);

/* The role that someone means by `name`. FY_INVALID, with the roles as its help, if there is none. */
fy_status fy_find_role(const fy_game *game, const char *name, size_t *role, fy_error *error);

#endif
