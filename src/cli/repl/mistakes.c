/* Tells someone who plays a puzzle that it can no longer be won. */
#include "cli/repl/arguments.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "game/winner.h"
#include "session/solve.h"

/* Short enough to be spent between a move and the next prompt. */
static const double SEARCH_SECONDS = 0.3, LEARNING_SECONDS = 1.5;

/* A pipe may bring thousands of moves, so there each search that settles nothing halves the next, this many times. */
enum { MOST_HALVINGS = 5 };

static void tell(fy_repl *repl, const fy_mistake *mistake) {
    const fy_history *history = &repl->session.history;
    size_t back = history->taken - mistake->turn, number = fy_history_moves_made(history) - back + 1;
    if (!mistake->was_winnable)
        fy_text_format(&repl->out, "After move %zu the puzzle cannot be won, though it may have been lost earlier.\n",
                       number);
    else if (back == 1)
        fy_text_add(&repl->out, "After that move the puzzle can no longer be won; 'undo' takes it back.\n");
    else
        fy_text_format(&repl->out,
                       "After move %zu the puzzle can no longer be won; 'undo %zu' goes back to before it.\n", number,
                       back);
}

void fy_repl_point_out_mistake(fy_repl *repl, size_t since) {
    fy_session *session = &repl->session;
    if (repl->mode == FY_FROM_SCRIPT || repl->hides_mistakes || !fy_is_puzzle(repl->game) ||
        fy_has_chance_or_secrets(repl->game) || session->history.taken <= since || session->history.position.terminal)
        return;
    fy_repl_flush(repl);
    fy_session_renew(session);
    double share = 1.0 / (1 << repl->halvings);
    fy_mistake mistake =
        fy_session_find_mistake(session, since, (fy_mistake_times){share * SEARCH_SECONDS, share * LEARNING_SECONDS});
    repl->halvings = mistake.settled || repl->mode == FY_FROM_TERMINAL ? 0 : FY_MIN(repl->halvings + 1, MOST_HALVINGS);
    if (mistake.found)
        tell(repl, &mistake);
}

fy_status fy_repl_traps(fy_repl *repl) {
    bool off = strcmp(repl->argument, "off") == 0;
    if (!off && strcmp(repl->argument, "on") != 0) {
        repl->verdict = FY_EXIT_USAGE;
        return FY_REFUSE(repl, "usage: traps on|off");
    }
    repl->hides_mistakes = off;
    fy_text_format(&repl->out, "You will %sbe told when a move loses the puzzle.\n", off ? "not " : "");
    return FY_OK;
}
