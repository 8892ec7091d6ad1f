#include "cli/repl/show.h"
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"

#include <string.h>

enum { INDENT = 2, LINE_WIDTH = 78, MOVES_SHOWN_UNASKED = 40 };

#define EVERY_ROLE SIZE_MAX

static void add_term(const fy_repl *repl, fy_text *out, const fy_term *term) {
    fy_print_term(out, term, repl->game->program.syntax, NULL);
}

bool fy_repl_uses_numbers(const fy_repl *repl) {
    const fy_term_vector *moves = &repl->session.history.moves;
    for (size_t i = 0; i < moves->count; i++)
        if (moves->items[i]->kind == FY_INTEGER)
            return false;
    return true;
}

static bool anyone_has_a_choice(const fy_history *history) {
    for (size_t role = 0; role < history->game->roles.count; role++)
        if (fy_history_legal(history, role).count > 1)
            return true;
    return false;
}

static fy_status list_moves(fy_repl *repl, size_t only) {
    only = fy_repl_masked(repl) ? repl->session.history.viewer : only;
    size_t least = only == EVERY_ROLE && anyone_has_a_choice(&repl->session.history) ? 2 : 1;
    repl->listing.count = 0;
    for (size_t role = 0; role < repl->game->roles.count; role++) {
        fy_term_vector legal = fy_history_legal(&repl->session.history, role);
        for (size_t i = 0; legal.count >= least && i < legal.count; i++)
            if (only == EVERY_ROLE || only == role)
                FY_NEED(FY_PUSH(&repl->listing, (fy_listed_move){role, legal.items[i]}), &repl->error);
    }
    return FY_OK;
}

fy_status fy_repl_number_moves(fy_repl *repl) {
    return repl->listing.count > 0 ? FY_OK : list_moves(repl, EVERY_ROLE);
}

/* `number` is 0 for none. */
static void add_move(fy_repl *repl, fy_text *out, size_t number, int digits, const fy_term *move) {
    if (number > 0)
        fy_text_format(out, "%*zu. ", digits, number);
    add_term(repl, out, move);
}

/* On the heading's line if they fit there, and otherwise in columns below it. They are listed from `first`. */
static void show_choices(fy_repl *repl, const char *name, const fy_term_vector *moves, size_t first) {
    bool numbered = fy_repl_uses_numbers(repl);
    int digits = snprintf(NULL, 0, "%zu", first + moves->count);
    fy_text *out = &repl->out;
    size_t line = out->length;
    fy_text_format(out, "%s can play:", name);
    size_t heading = out->length;
    size_t widest = 0;
    for (size_t i = 0; i < moves->count; i++) {
        size_t start = out->length;
        fy_text_format(out, "%*s", INDENT, "");
        add_move(repl, out, numbered ? first + i + 1 : 0, digits, moves->items[i]);
        widest = FY_MAX(widest, out->length - start);
    }
    if (out->length - line > LINE_WIDTH) {
        size_t columns = FY_MAX(LINE_WIDTH / FY_MAX(widest, (size_t)1), (size_t)1);
        fy_text_truncate(out, heading);
        for (size_t i = 0; i < moves->count; i++) {
            if (i % columns == 0) {
                fy_text_add_char(out, '\n');
                line = out->length;
            }
            fy_text_format(out, "%*s", (int)(line + i % columns * widest + INDENT - out->length), "");
            add_move(repl, out, numbered ? first + i + 1 : 0, digits, moves->items[i]);
        }
    }
    fy_text_add_char(out, '\n');
}

static void show_stuck(fy_repl *repl, size_t role) {
    fy_error advice = {0};
    fy_suggest_waiting(repl->game, fy_history_now(&repl->session.history), role, &advice);
    fy_text_format(&repl->out, "%s has no legal move, though the game is not over.\n",
                   fy_repl_brief(repl, repl->game->roles.items[role]).text);
    if (advice.help[0] && !fy_repl_masked(repl))
        fy_text_format(&repl->out, "  help: %s\n", advice.help);
}

static void show_moves_of(fy_repl *repl, size_t role, bool asked) {
    fy_term_vector legal = fy_history_legal(&repl->session.history, role);
    fy_brief_text name = fy_repl_brief(repl, repl->game->roles.items[role]);
    size_t first = 0;
    while (first < repl->listing.count && repl->listing.items[first].role != role)
        first++;
    bool listed = first < repl->listing.count;
    if (legal.count == 0)
        show_stuck(repl, role);
    else if (!asked && legal.count > MOVES_SHOWN_UNASKED)
        fy_text_format(&repl->out, "%s has %zu moves, which 'legal' lists.\n", name.text, legal.count);
    else if (listed)
        show_choices(repl, name.text, &legal, first);
    else if (asked)
        fy_text_format(&repl->out, "%s can only play %s.\n", name.text, fy_repl_brief(repl, legal.items[0]).text);
    if (role == repl->game->chance && legal.count > 1)
        fy_text_format(&repl->out, "Each has odds of 1 in %zu. Any 'move' rolls, unless it names one of these.\n",
                       legal.count);
}

static void show_result(fy_repl *repl) {
    const fy_position *position = &repl->session.history.position;
    fy_text_add(&repl->out, "Game over:");
    for (size_t player = 0; player < fy_player_count(repl->game); player++) {
        size_t role = fy_player_role(repl->game, player);
        const fy_int_vector *goals = &position->goals[role];
        fy_text_format(&repl->out, "%s %s scores %d", player > 0 ? "," : "",
                       fy_repl_brief(repl, repl->game->roles.items[role]).text,
                       goals->count > 0 ? goals->items[goals->count - 1] : 0);
        if (goals->count > 1)
            fy_text_format(&repl->out, " (the highest of %zu goals)", goals->count);
        else if (goals->count == 0 && !repl->game->program.operator_style)
            fy_text_add(&repl->out, " (the rules give it no goal)");
    }
    fy_text_add(&repl->out, ".\n");
}

static fy_status show_moves_or_result(fy_repl *repl, size_t only, bool asked) {
    FY_TRY(fy_history_look(&repl->session.history, &repl->error));
    if (repl->session.history.position.terminal) {
        show_result(repl);
        return FY_OK;
    }
    only = fy_repl_masked(repl) ? repl->session.history.viewer : only;
    FY_TRY(list_moves(repl, only));
    for (size_t role = 0; role < repl->game->roles.count; role++)
        if (only == EVERY_ROLE || only == role)
            show_moves_of(repl, role, asked);
    return FY_OK;
}

static void show_facts(fy_repl *repl, const char *heading, const fy_term_vector *facts) {
    fy_text *out = &repl->out;
    size_t line = out->length;
    fy_text_add(out, heading);
    for (size_t i = 0; i < facts->count; i++) {
        if (out->length - line + INDENT + strlen(fy_repl_brief(repl, facts->items[i]).text) > LINE_WIDTH) {
            fy_text_add_char(out, '\n');
            line = out->length;
        }
        fy_text_format(out, "%*s", INDENT, "");
        add_term(repl, out, facts->items[i]);
    }
    fy_text_add_char(out, '\n');
}

static fy_status show_known_facts(fy_repl *repl) {
    fy_term_vector facts = {0};
    size_t possible = 0;
    fy_status status = fy_repl_known_facts(repl, &facts, &possible);
    if (facts.count > 0)
        show_facts(repl, possible > 1 ? "You know:" : "You know all:", &facts);
    else if (status == FY_OK && !repl->session.history.position.terminal)
        fy_text_add(&repl->out, "'history' lists what you have seen.\n");
    free((void *)facts.items);
    return status;
}

/* A broken view must not stop play, so its error is shown and that is all. */
static fy_status show_board_if_possible(fy_repl *repl) {
    if (fy_repl_masked(repl))
        return show_known_facts(repl);
    fy_status status = fy_session_draw(&repl->session, INDENT, &repl->out, &repl->error);
    if (status == FY_OK || status == FY_MEMORY)
        return status;
    fy_repl_flush(repl);
    fy_complain_at(repl->game->source, &repl->error);
    return FY_OK;
}

void fy_repl_leave_position(fy_repl *repl) {
    fy_session_leave_position(&repl->session);
    repl->listing.count = 0;
}

fy_status fy_repl_arrive(fy_repl *repl) {
    fy_repl_leave_position(repl);
    if (repl->mode == FY_FROM_SCRIPT)
        return FY_OK;
    fy_session_renew(&repl->session);
    FY_TRY(show_board_if_possible(repl));
    return show_moves_or_result(repl, EVERY_ROLE, false);
}

fy_status fy_repl_state(fy_repl *repl) {
    fy_history *history = &repl->session.history;
    const fy_term_vector *facts = fy_history_now(history);
    const fy_view *view = NULL;
    FY_TRY(show_board_if_possible(repl));
    bool listed = fy_session_view(&repl->session, &view, &repl->error) == FY_OK && view->rows == 0;
    if (!listed && facts->count > 0 && !fy_repl_masked(repl))
        show_facts(repl, "Facts:", facts);
    FY_TRY(fy_history_look(history, &repl->error));
    if (history->position.terminal)
        show_result(repl);
    return FY_OK;
}

fy_status fy_repl_legal(fy_repl *repl) {
    size_t role = EVERY_ROLE;
    if (*repl->argument) {
        FY_TRY(fy_repl_find_role(repl, repl->argument, &role));
        FY_TRY(fy_repl_require_viewer(repl, role));
    }
    return show_moves_or_result(repl, role, true);
}

static void add_terms(fy_repl *repl, const char *label, const fy_term_vector *terms) {
    fy_text_add(&repl->out, terms->count > 0 ? label : "");
    for (size_t i = 0; i < terms->count; i++) {
        fy_text_add_char(&repl->out, ' ');
        add_term(repl, &repl->out, terms->items[i]);
    }
}

void fy_repl_describe_turn(fy_repl *repl, size_t index) {
    const fy_history_step *turns = repl->session.history.turns.items;
    const fy_term_vector *roles = &repl->game->roles;
    const fy_history_step *turn = &turns[index];
    size_t number = 0;
    for (size_t i = 0; i <= index; i++)
        number += turns[i].moves.count > 0;
    add_terms(repl, "unset", &turn->removed);
    add_terms(repl, turn->removed.count > 0 ? ", set" : "set", &turn->added);
    if (turn->moves.count > 0)
        fy_text_format(&repl->out, "Move %zu: ", number);
    if (fy_repl_masked(repl))
        fy_repl_describe_observation(repl, index);
    for (size_t role = 0; role < turn->moves.count && !fy_repl_masked(repl); role++) {
        fy_text_add(&repl->out, role > 0 ? ", " : "");
        if (roles->count > 1 && roles->count == turn->moves.count)
            fy_text_format(&repl->out, "%s ", fy_repl_brief(repl, roles->items[role]).text);
        add_term(repl, &repl->out, turn->moves.items[role]);
    }
}

fy_status fy_repl_history(fy_repl *repl) {
    const fy_history *history = &repl->session.history;
    if (history->turns.count == 0)
        fy_text_add(&repl->out, "No moves yet.\n");
    for (size_t i = 0; i < history->turns.count; i++) {
        fy_repl_describe_turn(repl, i);
        fy_text_add(&repl->out, i < history->taken ? "\n" : "  (undone)\n");
    }
    return FY_OK;
}
