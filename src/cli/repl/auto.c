/* The roles that have been handed to the player. */
#include "cli/limits/interrupt.h"
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"
#include "session/search.h"

#include <string.h>

enum { THINKING_SECONDS = 1, MOST_MOVES_UNATTENDED = 500 };

fy_status fy_repl_choose(fy_repl *repl, size_t role, double deadline, const fy_term **move) {
    fy_repl_flush(repl);
    if (role != repl->game->chance)
        fy_progress("%s is thinking",
                    fy_repl_masked(repl) ? "the player" : fy_repl_brief(repl, repl->game->roles.items[role]).text);
    double enough = fy_wall_seconds() + (repl->options->seconds > 0 ? repl->options->seconds : THINKING_SECONDS);
    repl->session.budget.deadline = deadline > 0 ? FY_MIN(enough, deadline) : enough;
    fy_status status = fy_session_choose(&repl->session, role, move, &repl->error);
    fy_progress_clear();
    fy_session_renew(&repl->session);
    FY_TRY(status);
    return fy_budget_check(&repl->session.budget, &repl->error);
}

fy_status fy_repl_finish_turn(fy_repl *repl, fy_history_step *turn) {
    fy_history *history = &repl->session.history;
    for (size_t role = 0; role < turn->moves.count; role++) {
        fy_term_vector legal = fy_history_legal(history, role);
        if (!turn->moves.items[role] && legal.count == 1)
            turn->moves.items[role] = legal.items[0];
        else if (!turn->moves.items[role])
            FY_TRY(fy_repl_choose(repl, role, 0, &turn->moves.items[role]));
    }
    FY_TRY(fy_repl_take(repl, turn));
    if (repl->mode != FY_FROM_SCRIPT) {
        fy_repl_describe_turn(repl, history->taken - 1);
        fy_text_add_char(&repl->out, '\n');
    }
    return FY_OK;
}

static fy_status play_unattended(fy_repl *repl, fy_history_step *turn) {
    size_t roles = repl->game->roles.count;
    if (!memchr(repl->session.automatic, true, roles))
        return FY_OK;
    for (int played = 0; played < MOST_MOVES_UNATTENDED; played++) {
        FY_TRY(fy_history_look(&repl->session.history, &repl->error));
        if (!fy_session_player_is_next(&repl->session))
            return FY_OK;
        FY_NEED(FY_RESIZE(&turn->moves, roles), &repl->error);
        memset((void *)turn->moves.items, 0, roles * sizeof *turn->moves.items);
        FY_TRY(fy_repl_finish_turn(repl, turn));
    }
    fy_text_format(&repl->out, "Paused after %d moves; 'move' plays on.\n", MOST_MOVES_UNATTENDED);
    return FY_OK;
}

fy_status fy_repl_play_on(fy_repl *repl) {
    fy_history_step turn = {0};
    fy_status status = play_unattended(repl, &turn);
    fy_history_step_free(&turn);
    if (fy_interrupted() && repl->mode == FY_FROM_TERMINAL) {
        fy_text_add(&repl->out, "Stopped; 'move' plays on, and 'auto off' takes the roles back.\n");
        repl->session.budget = fy_start_budget(repl->options, 0);
    } else if (status != FY_OK) {
        fy_repl_leave_position(repl);
        return status;
    }
    return fy_repl_arrive(repl);
}

static fy_status hand_over(fy_repl *repl, fy_term_vector *named, bool *handed) {
    size_t roles = repl->game->roles.count;
    *handed = !fy_repl_take_word(repl, "off");
    FY_TRY(fy_repl_read_terms(repl, named));
    size_t role = 0;
    for (size_t i = 0; i < named->count; i++)
        FY_TRY(fy_repl_find_role(repl, fy_repl_brief(repl, named->items[i]).text, &role));
    size_t count = 0, chance = repl->game->chance;
    bool *automatic = repl->session.automatic;
    for (role = 0; role < roles; role++) {
        bool out_of_sight = fy_repl_masked(repl) && role != repl->session.history.viewer;
        if (named->count == 0 || fy_terms_have(named, repl->game->roles.items[role]) || (role == chance && *handed))
            automatic[role] = *handed || out_of_sight;
        if (automatic[role] && role != chance)
            fy_text_format(&repl->out, "%s%s", count++ > 0 ? ", " : "The player has ",
                           fy_repl_brief(repl, repl->game->roles.items[role]).text);
    }
    fy_text_add(&repl->out, count > 0 ? "." : "You have every role.");
    fy_text_add(&repl->out, chance != FY_NO_ROLE && automatic[chance] ? " The dice roll by themselves.\n" : "\n");
    return FY_OK;
}

fy_status fy_repl_auto(fy_repl *repl) {
    fy_term_vector named = {0};
    bool handed = false;
    fy_status status = hand_over(repl, &named, &handed);
    free(named.items);
    FY_TRY(status);
    FY_TRY(fy_history_look(&repl->session.history, &repl->error));
    return handed && fy_session_player_is_next(&repl->session) ? fy_repl_play_on(repl) : FY_OK;
}
