/* The colours that view_colour/2 gives to the texts of a board. */
#ifndef FY_VIEW_COLOUR_H
#define FY_VIEW_COLOUR_H

#include "base/text.h"
#include "game/game.h"

typedef enum {
    FY_UNCOLOURED,
    FY_PIECE, /* The text is a piece of that colour. */
    FY_TILE,  /* The colour fills its cell. */
} fy_colour_use;

/* It holds a number, so nothing that an author wrote goes into a picture as a colour. */
typedef struct {
    fy_colour_use use;
    uint32_t rgb;
} fy_colour;

/* FY_INVALID if the rules give the text something that is no colour. `answers` is scratch. */
fy_status fy_colour_of(const fy_game *game, fy_eval *eval, const fy_term *text, fy_term_vector *answers,
                       fy_colour *colour, fy_error *error);

/* Black or white, whichever is easier to read on that colour. The contrast is at least 4.5 to 1. */
uint32_t fy_ink_on(uint32_t rgb);

/* Appends the text with the escape sequences that colour it on a terminal. */
void fy_add_in_colour(fy_text *out, const char *text, fy_colour colour);

#endif
