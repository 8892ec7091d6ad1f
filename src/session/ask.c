#include "session/ask.h"

void fy_inquiry_free(fy_inquiry *inquiry) {
    fy_question_free(&inquiry->question);
    fy_diagnostics_free(&inquiry->diagnostics);
    fy_source_free(&inquiry->typed);
    free(inquiry->answers.items);
}

fy_status fy_session_ask(fy_session *session, const char *goal, fy_inquiry *inquiry, fy_error *error) {
    *inquiry = (fy_inquiry){0};
    FY_TRY(fy_source_decode(&inquiry->typed, "<query>", goal, strlen(goal), &inquiry->diagnostics));
    FY_TRY(fy_question_parse(&inquiry->question, session->game, &inquiry->typed, &inquiry->diagnostics));
    const fy_term_vector *facts = fy_history_now(&session->history), *moves = &session->supposed;
    fy_eval *eval = session->history.position.eval;
    FY_TRY(fy_eval_set_state(eval, facts->items, facts->count, error));
    if (moves->count > 0)
        FY_TRY(fy_eval_set_moves(eval, session->game->roles.items, moves->items, moves->count, error));
    return fy_question_answers(&inquiry->question, eval, &inquiry->answers, error);
}

fy_status fy_session_ask_legal(fy_session *session, size_t role, const fy_term *move, fy_inquiry *inquiry,
                               fy_error *error) {
    const fy_game *game = session->game;
    const fy_relation *legal = game->program.keywords[FY_LEGAL];
    const fy_term *arguments[] = {game->roles.items[role], move};
    /* In an operator-style game, the role in control has the moves of legal/1. */
    const fy_relation *own = game->program.operator_style ? fy_program_relation(&game->program, legal->name, 1) : NULL;
    fy_term_vector moves = fy_history_legal(&session->history, role);
    if (own && !(moves.count == 1 && fy_term_is(moves.items[0], "noop", 0)))
        legal = own;
    *inquiry = (fy_inquiry){0};
    const fy_term *literal = fy_compound(game->terms, legal->name, legal->arity, arguments + 2 - legal->arity);
    return fy_question_of(&inquiry->question, game, legal, literal, error);
}

fy_status fy_session_explain(fy_session *session, const fy_inquiry *inquiry, fy_explanation *explanation,
                             fy_error *error) {
    return fy_explain(&inquiry->question, session->history.position.eval, &session->budget, explanation, error);
}
