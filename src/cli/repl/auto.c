/* The roles that have been handed to the player. */
#include "cli/repl/repl.h"

#include "cli/limits/interrupt.h"

#include <string.h>

enum { THINKING_SECONDS = 1, MOST_MOVES_UNATTENDED = 500 };

/* The position after the latest edit, which is where everything since has followed from. */
static const fy_term_vector *origin_of(const fy_history *history) {
    size_t turns = history->taken;
    while (turns > 0 && history->turns.items[turns - 1].moves.count > 0)
        turns--;
    return fy_history_facts(history, turns);
}

static fy_status need_player(fy_repl *repl) {
    fy_desk *desk = repl->desk;
    const fy_term_vector *origin = origin_of(&desk->history);
    bool same = desk->player && origin->count == desk->player_start.count;
    for (size_t i = 0; same && i < origin->count; i++)
        same = origin->items[i] == desk->player_start.items[i];
    if (same)
        return FY_OK;
    FY_NEED(FY_ASSIGN(&desk->player_start, origin), &repl->error);
    if (desk->player)
        fy_player_free(desk->player);
    fy_player_options options = {.engine = (fy_engine_kind)repl->options->engine,
                                 .threads = (unsigned)repl->options->threads,
                                 .seed = repl->options->seed,
                                 .start = origin == &repl->game->initial ? NULL : origin};
    desk->player = fy_player_new(repl->game, &options);
    return desk->player ? FY_OK : fy_out_of_memory(&repl->error);
}

fy_status fy_repl_choose(fy_repl *repl, size_t role, double deadline, const fy_term **move) {
    FY_TRY(need_player(repl));
    fy_repl_flush(repl);
    fy_progress("%s is thinking", fy_repl_brief(repl, repl->game->roles.items[role]).text);
    fy_budget budget = repl->budget;
    budget.deadline = fy_wall_seconds() + (repl->options->seconds > 0 ? repl->options->seconds : THINKING_SECONDS);
    if (deadline > 0)
        budget.deadline = FY_MIN(budget.deadline, deadline);
    fy_decision choice;
    fy_status status = fy_player_choose(repl->desk->player, fy_history_now(&repl->desk->history), role, &budget,
                                        &choice, &repl->error);
    fy_progress_clear();
    fy_repl_renew_budget(repl);
    FY_TRY(status);
    *move = choice.best.move;
    return fy_budget_check(&repl->budget, &repl->error);
}

fy_status fy_repl_finish_turn(fy_repl *repl, fy_history_step *turn) {
    fy_history *history = &repl->desk->history;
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

bool fy_repl_player_is_next(const fy_repl *repl) {
    bool any = false;
    for (size_t role = 0; role < repl->game->roles.count; role++) {
        size_t moves = fy_history_legal(&repl->desk->history, role).count;
        if (moves == 0 || (moves > 1 && !repl->desk->automatic[role]))
            return false;
        any |= repl->desk->automatic[role];
    }
    return any;
}

static fy_status play_unattended(fy_repl *repl, fy_history_step *turn) {
    size_t roles = repl->game->roles.count;
    if (!memchr(repl->desk->automatic, true, roles))
        return FY_OK;
    for (int played = 0; played < MOST_MOVES_UNATTENDED; played++) {
        FY_TRY(fy_history_look(&repl->desk->history, &repl->error));
        if (!fy_repl_player_is_next(repl))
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
        repl->budget = fy_start_budget(repl->options, 0);
    } else if (status != FY_OK) {
        fy_desk_leave_position(repl->desk);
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
    size_t count = 0;
    for (role = 0; role < roles; role++) {
        if (named->count == 0 || fy_terms_have(named, repl->game->roles.items[role]))
            repl->desk->automatic[role] = *handed;
        if (repl->desk->automatic[role])
            fy_text_format(&repl->out, "%s%s", count++ > 0 ? ", " : "The player has ",
                           fy_repl_brief(repl, repl->game->roles.items[role]).text);
    }
    fy_text_add(&repl->out, count > 0 ? ".\n" : "You have every role.\n");
    return FY_OK;
}

fy_status fy_repl_auto(fy_repl *repl) {
    fy_term_vector named = {0};
    bool handed = false;
    fy_status status = hand_over(repl, &named, &handed);
    free(named.items);
    FY_TRY(status);
    FY_TRY(fy_history_look(&repl->desk->history, &repl->error));
    return handed && fy_repl_player_is_next(repl) ? fy_repl_play_on(repl) : FY_OK;
}
