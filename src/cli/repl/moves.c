/* Works out which role each typed move is for, plays it, and says why when it cannot. */
#include "cli/repl/moves.h"
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/show.h"
#include "cli/repl/typed_moves.h"

#include <inttypes.h>

fy_status fy_repl_retake(fy_repl *repl, fy_status (*retake)(fy_session *, size_t *culprit, fy_error *)) {
    const fy_history *history = &repl->session.history;
    size_t culprit = SIZE_MAX;
    fy_status status = retake(&repl->session, &culprit, &repl->error);
    if (culprit != SIZE_MAX)
        fy_repl_explain_illegal(repl, culprit, history->turns.items[history->taken].moves.items[culprit]);
    return status;
}

fy_status fy_repl_take(fy_repl *repl, fy_history_step *turn) {
    size_t culprit = 0;
    fy_status status = fy_history_take(&repl->session.history, turn, &culprit, &repl->error);
    if (culprit != SIZE_MAX)
        fy_repl_explain_illegal(repl, culprit, turn->moves.items[culprit]);
    return status;
}

fy_status fy_repl_check_playable(fy_repl *repl) {
    fy_history *history = &repl->session.history;
    FY_TRY(fy_history_look(history, &repl->error));
    if (!history->position.terminal)
        return FY_OK;
    FY_REFUSE(repl, "the game is over");
    fy_suggest(&repl->error, "try 'undo', 'restart' or 'why terminal'");
    return FY_INVALID;
}

static bool is_open(const fy_repl *repl, size_t role) {
    size_t moves = fy_history_legal(&repl->session.history, role).count;
    return role == repl->game->chance ? moves == 0 : !repl->session.automatic[role] && moves != 1;
}

static bool has_same_form(const fy_term_vector *terms, const fy_term *term) {
    for (size_t i = 0; i < terms->count; i++)
        if (fy_functor(terms->items[i]) == fy_functor(term) && terms->items[i]->arity == term->arity)
            return true;
    return false;
}

/* Of the roles that have no move yet, the one that `move` suits best; the first of equals. */
static size_t likeliest_role(const fy_repl *repl, const fy_term_vector *joint, const fy_term *move) {
    size_t best = 0;
    int best_score = -1;
    for (size_t role = 0; role < joint->count; role++) {
        fy_term_vector legal = fy_history_legal(&repl->session.history, role);
        int score = 8 * fy_terms_have(&legal, move) + 4 * is_open(repl, role) + 2 * has_same_form(&legal, move) +
                    (legal.count > 1);
        if (!joint->items[role] && score > best_score) {
            best = role;
            best_score = score;
        }
    }
    return best;
}

static fy_status place_number(fy_repl *repl, fy_term_vector *joint, int64_t number) {
    FY_TRY(fy_repl_number_moves(repl));
    size_t count = repl->listing.count;
    if (number < 1 || (uint64_t)number > count) {
        FY_REFUSE(repl, "there is no move number %" PRId64, number);
        fy_suggest(&repl->error, "the latest listing has %zu move%s, and 'legal' lists them", count, fy_plural(count));
        return FY_INVALID;
    }
    fy_listed_move listed = repl->listing.items[number - 1];
    if (joint->items[listed.role])
        return FY_REFUSE(repl, "that is two moves for %s",
                         fy_repl_brief(repl, repl->game->roles.items[listed.role]).text);
    joint->items[listed.role] = listed.move;
    return FY_OK;
}

/* With a move for every role, or for every role that has to choose, they go in role order. A move more
 * than that is for chance. */
static fy_status place_moves(fy_repl *repl, const char *written, const fy_term_vector *typed, fy_term_vector *joint) {
    size_t roles = repl->game->roles.count;
    size_t open = 0;
    FY_NEED(FY_RESIZE(joint, roles), &repl->error);
    for (size_t role = 0; role < roles; role++) {
        joint->items[role] = NULL;
        open += is_open(repl, role);
    }
    if (fy_repl_masked(repl) && typed->count > 1)
        return fy_repl_refuse_to_peek(repl);
    size_t dice = repl->game->chance;
    bool forced = typed->count > open && dice != FY_NO_ROLE && fy_history_legal(&repl->session.history, dice).count > 1;
    open += forced;
    if (typed->count > roles) {
        FY_REFUSE(repl, "that is %zu moves, but the game has %zu role%s", typed->count, roles, fy_plural(roles));
        fy_repl_suggest_term(repl, written, &repl->session.history.moves);
        return FY_INVALID;
    }
    for (size_t i = 0; i < typed->count; i++) {
        const fy_term *move = typed->items[i];
        size_t role = 0;
        if (move->kind == FY_INTEGER && fy_repl_uses_numbers(repl)) {
            FY_TRY(place_number(repl, joint, move->value));
            continue;
        }
        while (role < roles &&
               (joint->items[role] || (typed->count < roles && !is_open(repl, role) && !(forced && role == dice))))
            role++;
        bool in_order = role < roles && (typed->count == roles || (typed->count == open && open > 1));
        role = in_order ? role : likeliest_role(repl, joint, move);
        joint->items[fy_repl_masked(repl) ? repl->session.history.viewer : role] = move;
    }
    return FY_OK;
}

/* Takes `mark 1 2` for the one move that it spells without its brackets. */
static fy_status supply_brackets(fy_repl *repl, fy_term_vector *typed) {
    const fy_term_vector *legal = &repl->session.history.moves;
    if (typed->count < 2 || typed->items[0]->kind != FY_ATOM || fy_terms_have(legal, typed->items[0]))
        return FY_OK;
    const fy_term *move = fy_compound(repl->game->terms, typed->items[0], typed->count - 1, typed->items + 1);
    FY_NEED(move, &repl->error);
    if (has_same_form(legal, move)) {
        typed->items[0] = move;
        typed->count = 1;
    }
    return FY_OK;
}

/* With one role and a reader, it takes just the next move of the argument. Otherwise it takes them all. */
static fy_status read_typed(fy_repl *repl, fy_move_reader *line, fy_term_vector *typed) {
    if (fy_repl_masked(repl)) { /* What it made of a label could give a secret away. */
        FY_TRY(fy_repl_read_terms(repl, typed));
        repl->argument += strlen(repl->argument);
    }
    if (*repl->argument && line && repl->game->roles.count == 1)
        return fy_repl_read_move(repl, line, typed);
    fy_move_reader reader = {0};
    while (*repl->argument)
        FY_TRY(fy_repl_read_move(repl, &reader, typed));
    return FY_OK;
}

static fy_status read_joint_move(fy_repl *repl, fy_move_reader *line, fy_term_vector *joint) {
    const char *written = repl->argument;
    fy_term_vector typed = {0};
    fy_status status = read_typed(repl, line, &typed);
    if (status == FY_OK)
        status = supply_brackets(repl, &typed);
    if (status == FY_OK)
        status = place_moves(repl, written, &typed, joint);
    free(typed.items);
    return status;
}

/* A misspelt move gets the near one. Any other gets the reason, which for a misspelling would only be noise. */
static fy_status refuse_move(fy_repl *repl, size_t role, const fy_term *move) {
    fy_term_vector legal = fy_history_legal(&repl->session.history, role);
    fy_brief_text written = fy_repl_brief(repl, move);
    FY_REFUSE(repl, "%s is not a legal move for %s", written.text,
              fy_repl_brief(repl, repl->game->roles.items[role]).text);
    const fy_term *unknown = fy_names_unknown(&repl->rules->names, move);
    bool suggested = (unknown || !has_same_form(&legal, move)) && fy_repl_suggest_term(repl, written.text, &legal);
    if (unknown && !suggested)
        fy_suggest(&repl->error, "the rules never mention %s", fy_repl_brief(repl, unknown).text);
    else if (!suggested && legal.count > 0 && !has_same_form(&legal, move))
        fy_suggest(&repl->error, "'legal' lists the moves, such as %s", fy_repl_brief(repl, legal.items[0]).text);
    if (!unknown)
        fy_repl_explain_illegal(repl, role, move);
    return FY_INVALID;
}

static fy_status refuse_missing_move(fy_repl *repl, size_t role) {
    fy_brief_text name = fy_repl_brief(repl, repl->game->roles.items[role]);
    if (fy_history_legal(&repl->session.history, role).count == 0) {
        FY_REFUSE(repl, "%s has no legal move", name.text);
        if (!fy_repl_masked(repl))
            fy_suggest_waiting(repl->game, fy_history_now(&repl->session.history), role, &repl->error);
        return FY_INVALID;
    }
    FY_REFUSE(repl, "%s has a choice to make", name.text);
    fy_suggest(&repl->error, "give %s, or use 'auto %s'",
               repl->game->roles.count > 1 ? "a move for each role that has a choice, on one line" : "a move",
               name.text);
    return FY_INVALID;
}

static fy_status play(fy_repl *repl, fy_move_reader *line, fy_history_step *turn) {
    FY_TRY(fy_repl_check_playable(repl));
    FY_TRY(read_joint_move(repl, line, &turn->moves));
    for (size_t role = 0; role < turn->moves.count; role++) {
        fy_term_vector legal = fy_history_legal(&repl->session.history, role);
        if (turn->moves.items[role] && !fy_terms_have(&legal, turn->moves.items[role]))
            return refuse_move(repl, role, turn->moves.items[role]);
    }
    for (size_t role = 0; role < turn->moves.count; role++)
        if (!turn->moves.items[role] && is_open(repl, role))
            return refuse_missing_move(repl, role);
    FY_TRY(fy_repl_finish_turn(repl, turn));
    fy_repl_leave_position(repl);
    fy_session_renew(&repl->session);
    return FY_OK;
}

/* The moves before a refused one stand, since its reason speaks of the position that they lead to. */
static void show_where_it_stopped(fy_repl *repl) {
    fy_error refusal = repl->error;
    fy_repl_arrive(repl);
    repl->error = refusal;
}

fy_status fy_repl_move(fy_repl *repl) {
    size_t since = repl->session.history.taken;
    fy_history_step turn = {0};
    fy_move_reader line = {0};
    fy_status status;
    do
        status = play(repl, &line, &turn);
    while (status == FY_OK && *repl->argument);
    fy_history_step_free(&turn);
    if (status == FY_OK)
        status = fy_repl_play_on(repl);
    else if (repl->session.history.taken > since)
        show_where_it_stopped(repl);
    fy_repl_point_out_mistake(repl, since);
    return status;
}

static fy_status suppose(fy_repl *repl, fy_term_vector *joint) {
    fy_history *history = &repl->session.history;
    if (*repl->argument) {
        FY_TRY(fy_history_look(history, &repl->error));
        FY_TRY(read_joint_move(repl, NULL, joint));
    }
    for (size_t role = 0; role < joint->count; role++) {
        fy_term_vector legal = fy_history_legal(history, role);
        if (joint->items[role])
            fy_repl_notice_unknown(repl, joint->items[role]);
        else if (legal.count == 1)
            joint->items[role] = legal.items[0];
        else
            return FY_REFUSE(repl, "%s needs a move too", fy_repl_brief(repl, repl->game->roles.items[role]).text);
    }
    FY_NEED(FY_ASSIGN(&repl->session.supposed, joint), &repl->error);
    return FY_OK;
}

fy_status fy_repl_suppose(fy_repl *repl) {
    fy_term_vector joint = {0};
    fy_status status = suppose(repl, &joint);
    free(joint.items);
    return status;
}
