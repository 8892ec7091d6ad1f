/* Playing as one role. Whatever is shown is worked out from that role's moves and percepts, and not from the position.
 */
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"
#include "session/chance.h"
#include "session/search.h"

enum { MOST_STATES = 2000, LISTING_SECONDS = 2 };

static fy_brief_text viewer_name(const fy_repl *repl) {
    return fy_repl_brief(repl, repl->game->roles.items[repl->session.history.viewer]);
}

fy_status fy_repl_as(fy_repl *repl) {
    fy_session *session = &repl->session;
    if (fy_repl_take_word(repl, "off")) {
        session->history.masked = false;
        fy_text_add(&repl->out, "You see everything.\n");
        return fy_repl_arrive(repl);
    }
    size_t viewer = 0;
    FY_TRY(fy_repl_find_role(repl, repl->argument, &viewer));
    if (viewer == repl->game->chance)
        return FY_REFUSE(repl, "random stands for chance, and has no player");
    session->history.viewer = viewer;
    session->history.masked = repl->game->has_percepts;
    for (size_t role = 0; role < repl->game->roles.count; role++)
        session->automatic[role] = role != viewer;
    fy_text_format(&repl->out, "You are %s%s.\n", viewer_name(repl).text,
                   fy_repl_masked(repl) ? ", and see only what it does; 'as off' shows everything" : "");
    return fy_repl_play_on(repl);
}

fy_status fy_repl_refuse_to_peek(fy_repl *repl) {
    FY_REFUSE(repl, "that would show what %s has not seen", viewer_name(repl).text);
    fy_suggest(&repl->error, "'as off' gives the author's view");
    return FY_INVALID;
}

fy_status fy_repl_require_viewer(fy_repl *repl, size_t role) {
    return !fy_repl_masked(repl) || role == repl->session.history.viewer ? FY_OK : fy_repl_refuse_to_peek(repl);
}

void fy_repl_describe_observation(fy_repl *repl, size_t index) {
    fy_syntax syntax = repl->game->program.syntax;
    size_t viewer = repl->session.history.viewer;
    const fy_term_vector *moves = &repl->session.history.turns.items[index].moves;
    fy_knowledge step = {0};
    fy_error ignored; /* The player meets it too, and reports it. */
    if (moves->count != repl->game->roles.count ||
        fy_session_observe(&repl->session, viewer, index, &step, &ignored) != FY_OK)
        return;
    fy_text_format(&repl->out, "%s ", viewer_name(repl).text);
    fy_print_term(&repl->out, moves->items[viewer], syntax, NULL);
    fy_text_add(&repl->out, fy_is_nil(step.items[0].percepts) ? ", and sees nothing" : ", and sees");
    for (const fy_term *rest = step.items[0].percepts; rest->kind == FY_COMPOUND; rest = rest->args[1]) {
        fy_text_add_char(&repl->out, ' ');
        fy_print_term(&repl->out, rest->args[0], syntax, NULL);
    }
    free(step.items);
}

static fy_status list_states(fy_repl *repl, fy_term_vector *states) {
    fy_session *session = &repl->session;
    FY_TRY(fy_history_look(&session->history, &repl->error));
    if (session->history.position.terminal)
        return FY_OK;
    session->budget.deadline = fy_wall_seconds() + LISTING_SECONDS;
    fy_status status = fy_session_list_states(session, session->history.viewer, MOST_STATES, states, &repl->error);
    fy_session_renew(session);
    return status;
}

static bool list_has(const fy_term *list, const fy_term *term) {
    while (list->kind == FY_COMPOUND && list->args[0] != term)
        list = list->args[1];
    return list->kind == FY_COMPOUND;
}

fy_status fy_repl_known_facts(fy_repl *repl, fy_term_vector *facts, size_t *possible) {
    fy_term_vector states = {0};
    fy_status status = list_states(repl, &states);
    *possible = states.count;
    facts->count = 0;
    for (const fy_term *rest = states.count > 0 ? states.items[0] : NULL; rest && rest->kind == FY_COMPOUND;
         rest = rest->args[1]) {
        bool sure = true;
        for (size_t i = 1; sure && i < states.count; i++)
            sure = list_has(states.items[i], rest->args[0]);
        if (sure && !FY_PUSH(facts, rest->args[0]))
            status = fy_out_of_memory(&repl->error);
    }
    free((void *)states.items);
    return status;
}

static fy_status ask_in(fy_repl *repl, const fy_term *state, fy_repl_action *question) {
    fy_term_vector facts = {0};
    fy_status status = fy_append_list(&facts, state) ? FY_OK : fy_out_of_memory(&repl->error);
    fy_history_exchange(&repl->session.history, &facts);
    if (status == FY_OK)
        status = question(repl);
    fy_history_exchange(&repl->session.history, &facts);
    free((void *)facts.items);
    return status;
}

/* Leaves the output only if it is *alike. */
static fy_status ask_in_all(fy_repl *repl, const fy_term_vector *states, fy_repl_action *question, bool *alike) {
    fy_text *out = &repl->out;
    size_t start = out->length, length = 0;
    fy_status status = FY_OK;
    *alike = true;
    for (size_t i = 0; status == FY_OK && *alike && i < states->count; i++) {
        status = ask_in(repl, states->items[i], question);
        length = i == 0 ? out->length - start : length;
        const char *first = fy_text_string(out) + start;
        *alike = i == 0 || (out->length == start + 2 * length && memcmp(first, first + length, length) == 0);
        fy_text_truncate(out, start + length);
    }
    if (status != FY_OK || !*alike)
        fy_text_truncate(out, start);
    return status;
}

static fy_status ask_as_viewer(fy_repl *repl, fy_term_vector *states, fy_repl_action *question) {
    FY_TRY(list_states(repl, states));
    if (states->count == 0)
        return fy_repl_refuse_to_peek(repl);
    bool alike = false;
    FY_TRY(ask_in_all(repl, states, question, &alike));
    if (alike)
        return FY_OK;
    if (question != fy_repl_query)
        FY_TRY(ask_in_all(repl, states, fy_repl_query, &alike));
    fy_text_format(&repl->out, "The %s on what %s has not seen.\n", alike ? "reason depends" : "answer depends",
                   viewer_name(repl).text);
    return FY_OK;
}

fy_status fy_repl_ask_as_viewer(fy_repl *repl, fy_repl_action *question) {
    fy_term_vector states = {0};
    fy_status status = ask_as_viewer(repl, &states, question);
    free((void *)states.items);
    return status;
}
