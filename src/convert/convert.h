/* Writes a game's rules in another syntax. */
#ifndef FY_CONVERT_CONVERT_H
#define FY_CONVERT_CONVERT_H

#include "game/game.h"

/* Appends the rules and their comments, laid out for reading. Helper relations may be renamed, but roles, moves and
 * facts never are, so fy_print_term with `target` spells those as the text does. What `target` cannot express is an
 * error; in a rule that play does not need, it is a warning, and the rule becomes a comment. */
fy_status fy_convert(const fy_game *game, fy_syntax target, fy_text *out, fy_diagnostics *diagnostics);

#endif
