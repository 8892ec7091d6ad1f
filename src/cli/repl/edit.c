/* Changing the position other than by a move. */
#include "cli/options/arguments.h"
#include "cli/repl/arguments.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"
#include "session/search.h"

#include <limits.h>
#include <string.h>

static fy_status read_count(fy_repl *repl, int *count) {
    *count = 1;
    if (*repl->argument && fy_parse_number(repl->command->name, repl->argument, 1, INT_MAX, count, &repl->error)) {
        repl->verdict = FY_EXIT_USAGE;
        return FY_INVALID;
    }
    return FY_OK;
}

/* Undo and redo pass over the positions where someone who plays against the player has nothing to decide. */
static bool is_passed_over(fy_repl *repl) {
    size_t roles = repl->game->roles.count;
    const bool *automatic = repl->session.automatic;
    return memchr(automatic, true, roles) && memchr(automatic, false, roles) &&
           fy_history_look(&repl->session.history, &repl->error) == FY_OK && fy_session_player_is_next(&repl->session);
}

static void announce(fy_repl *repl, const char *label, size_t index) {
    if (repl->mode == FY_FROM_SCRIPT)
        return;
    fy_repl_describe_turn(repl, index);
    fy_text_format(&repl->out, "%s\n", label);
}

fy_status fy_repl_undo(fy_repl *repl) {
    fy_history *history = &repl->session.history;
    int count = 0;
    FY_TRY(read_count(repl, &count));
    if (history->taken == 0)
        return FY_REFUSE(repl, "there is nothing to undo");
    while (count > 0 && history->taken > 0) {
        announce(repl, "  (undone)", --history->taken);
        count -= history->turns.items[history->taken].moves.count == 0 || !is_passed_over(repl);
    }
    return fy_repl_arrive(repl);
}

fy_status fy_repl_redo(fy_repl *repl) {
    fy_history *history = &repl->session.history;
    int count = 0;
    FY_TRY(read_count(repl, &count));
    if (history->taken == history->turns.count)
        return FY_REFUSE(repl, "there is nothing to redo");
    while (count > 0 && history->taken < history->turns.count) {
        FY_TRY(fy_repl_retake(repl, fy_session_redo));
        repl->listing.count = 0;
        announce(repl, "", history->taken - 1);
        count -= !is_passed_over(repl);
    }
    return fy_repl_arrive(repl);
}

fy_status fy_repl_restart(fy_repl *repl) {
    repl->session.history.taken = 0;
    return fy_repl_arrive(repl);
}

/* A fact may be typed as a rule would test it, inside true. */
static fy_status read_facts(fy_repl *repl, fy_term_vector *facts) {
    FY_TRY(fy_repl_read_terms(repl, facts));
    for (size_t i = 0; i < facts->count; i++)
        if (fy_term_is(facts->items[i], "true", 1))
            facts->items[i] = facts->items[i]->args[0];
    return FY_OK;
}

static fy_status read_additions(fy_repl *repl, fy_history_step *turn) {
    FY_TRY(read_facts(repl, &turn->added));
    for (size_t i = 0; i < turn->added.count; i++)
        fy_repl_notice_unknown(repl, turn->added.items[i]);
    return FY_OK;
}

static fy_status read_removals(fy_repl *repl, fy_history_step *turn) {
    const fy_term_vector *now = fy_history_now(&repl->session.history);
    FY_TRY(read_facts(repl, &turn->removed));
    for (size_t i = 0; i < turn->removed.count; i++) {
        if (fy_terms_have(now, turn->removed.items[i]))
            continue;
        fy_brief_text fact = fy_repl_brief(repl, turn->removed.items[i]);
        FY_REFUSE(repl, "%s is not in the position", fact.text);
        fy_repl_suggest_term(repl, fact.text, now);
        return FY_INVALID;
    }
    return FY_OK;
}

static fy_status edit(fy_repl *repl, fy_status (*read)(fy_repl *, fy_history_step *)) {
    fy_history_step turn = {0};
    fy_status status = read(repl, &turn);
    if (status == FY_OK)
        status = fy_repl_take(repl, &turn);
    fy_history_step_free(&turn);
    return status == FY_OK ? fy_repl_arrive(repl) : status;
}

fy_status fy_repl_set(fy_repl *repl) {
    return edit(repl, read_additions);
}

fy_status fy_repl_unset(fy_repl *repl) {
    return edit(repl, read_removals);
}
