/* The one way in which rules are loaded, from a file or from memory. */
#ifndef FY_SESSION_RULE_FILE_H
#define FY_SESSION_RULE_FILE_H

#include "game/game.h"

typedef struct {
    const fy_text_input *rules; /* At least one. The first decides the syntax. */
    size_t count;
    fy_syntax syntax;
    fy_unsaved_files unsaved;
} fy_rule_input;

/* The game points into it, so it must stay where it is. Threads may share it. */
typedef struct {
    fy_source source;
    fy_diagnostics diagnostics; /* Why it did not load, or else the warnings. */
    fy_game *game;
} fy_rule_file;

/* The budget may be NULL. Free *file whatever the result. */
fy_status fy_rule_file_load(fy_rule_file *file, const fy_rule_input *input, const fy_budget *budget);
void fy_rule_file_free(fy_rule_file *file);

#endif
