/* Hints in a game with chance or secrets, where a move has an expected goal and no single line. */
#include "cli/output/strategy.h"
#include "cli/repl/chance.h"
#include "cli/repl/show.h"
#include "session/chance.h"

#include <limits.h>
#include <math.h>

/* The best first and, to the digits that are shown, the likeliest of equals. */
static int compare_moves(const void *left_item, const void *right_item) {
    const fy_mixed_move *left = left_item, *right = right_item;
    double lead = (isnan(right->utility) ? -INT_MAX : round(100 * right->utility)) -
                  (isnan(left->utility) ? -INT_MAX : round(100 * left->utility));
    lead = lead != 0 ? lead : right->probability - left->probability;
    return lead != 0 ? (lead > 0) - (lead < 0) : fy_term_compare(left->move, right->move);
}

static fy_status begin_listing(fy_repl *repl, size_t role, const fy_mixed_move *moves, size_t count, int *width) {
    FY_NEED(FY_RESIZE(&repl->listing, count), &repl->error);
    for (size_t i = 0; i < count; i++) {
        repl->listing.items[i] = (fy_listed_move){role, moves[i].move};
        *width = FY_MAX(*width, (int)strlen(fy_repl_brief(repl, moves[i].move).text));
    }
    fy_text_format(&repl->out, "For %s:\n", fy_repl_brief(repl, repl->game->roles.items[role]).text);
    return FY_OK;
}

static void begin_row(fy_repl *repl, size_t index, int width, const fy_mixed_move *move) {
    if (fy_repl_uses_numbers(repl))
        fy_text_format(&repl->out, "%3zu.", index + 1);
    fy_text_format(&repl->out, " %-*s  ", width, fy_repl_brief(repl, move->move).text);
    if (isnan(move->utility))
        fy_text_format(&repl->out, "%6s", "?");
    else
        fy_text_format(&repl->out, "%6.2f", move->utility);
}

static fy_status advise_player(fy_repl *repl, size_t role, fy_advice *advice) {
    const fy_term *choice;
    FY_TRY(fy_session_consult(&repl->session, role, &choice, &repl->error));
    const fy_advice *given = fy_session_advice(&repl->session);
    FY_NEED(FY_ASSIGN(&advice->moves, &given->moves), &repl->error);
    FY_SORT(&advice->moves, compare_moves);
    int width = 0;
    FY_TRY(begin_listing(repl, role, advice->moves.items, advice->moves.count, &width));
    for (size_t i = 0; i < advice->moves.count; i++) {
        const fy_mixed_move *move = &advice->moves.items[i];
        begin_row(repl, i, width, move);
        if (given->solved && move->probability >= FY_RARELY) {
            fy_text_add(&repl->out, move->probability < 1 - FY_RARELY ? "  play it " : "  play it");
            if (move->probability < 1 - FY_RARELY)
                fy_describe_odds(&repl->out, move->probability);
        }
        fy_text_add(&repl->out, given->solved || isnan(move->utility) ? "\n" : "  (estimate)\n");
    }
    if (given->solved)
        fy_text_add(&repl->out,
                    "These are the goals that it can expect by what it knows, under the solved strategy.\n");
    else if (given->games > 0)
        fy_text_format(&repl->out, "Estimates come from %s games that fit what it knows.\n",
                       fy_grouped(given->games).text);
    return FY_OK;
}

/* A roll has a worth of its own only while no player is choosing too. */
static fy_status advise_on_roll(fy_repl *repl, size_t role, fy_advice *advice) {
    const fy_history *history = &repl->session.history;
    fy_term_vector legal = fy_history_legal(history, role);
    fy_real_vector goals = {0};
    bool alone = history->moves.count == legal.count + fy_player_count(repl->game);
    fy_status status = alone ? fy_session_prospects(&repl->session, legal.count, &goals, &repl->error) : FY_OK;
    for (size_t i = 0; status == FY_OK && i < legal.count; i++)
        if (!FY_PUSH(&advice->moves, (fy_mixed_move){legal.items[i], .utility = alone ? goals.items[i] : NAN}))
            status = fy_out_of_memory(&repl->error);
    free(goals.items);
    FY_TRY(status);
    int width = 0;
    FY_TRY(begin_listing(repl, role, advice->moves.items, legal.count, &width));
    for (size_t i = 0; i < legal.count; i++) {
        begin_row(repl, i, width, &advice->moves.items[i]);
        fy_text_format(&repl->out, "  odds 1 in %zu\n", legal.count);
    }
    if (alone)
        fy_text_format(&repl->out, "These are the goals that %s can expect%s.\n",
                       fy_repl_brief(repl, repl->game->roles.items[fy_player_role(repl->game, 0)]).text,
                       repl->game->has_percepts && history->taken > 0 ? ", if everyone knows this position" : "");
    return FY_OK;
}

fy_status fy_repl_show_odds(fy_repl *repl, size_t role) {
    FY_TRY(fy_position_require_move(&repl->session.history.position, role, &repl->error));
    fy_advice advice = {0};
    fy_status status = (role == repl->game->chance ? advise_on_roll : advise_player)(repl, role, &advice);
    free(advice.moves.items);
    return status;
}
