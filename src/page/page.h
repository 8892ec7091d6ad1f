/* A game as one HTML file. The script in it, whose source is web/src, holds no rules: it looks moves up in a table of
 * every state, or else runs the game's circuit. web/src/data.d.ts describes what it is given. */
#ifndef FY_PAGE_PAGE_H
#define FY_PAGE_PAGE_H

#include "base/text.h"
#include "game/engine.h"

typedef struct {
    const char *title;   /* NULL for the file's opening comment, or else its name. */
    const char *about;   /* A paragraph for the player, or NULL. */
    fy_engine_kind form; /* FY_ENGINE_RULES insists on a table, and FY_ENGINE_CIRCUIT on the circuit. */
    unsigned threads;
    uint64_t seed;
    const fy_budget *budget;
} fy_page_options;

typedef struct {
    size_t states;   /* Of the table, or 0 if the page runs the circuit. */
    size_t gates;    /* Of the circuit. */
    bool solved;     /* The page knows best play, or a win, from the start. */
    fy_error border; /* Unless its status is FY_OK, long play may leave the circuit, and the page then stops. */
} fy_page_report;

/* Appends the page. FY_LIMIT, saying why, if the game has neither a small table nor a circuit that answers for it. */
fy_status fy_write_page(const fy_game *game, const fy_page_options *options, fy_text *out, fy_page_report *report,
                        fy_error *error);

#endif
