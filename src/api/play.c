/* Questions about one state, which the evaluator answers. */
#include "api/objects.h"

/* Callers tend to ask several things about a state, so what has been derived for it is kept. */
static fy_status go_to(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    FY_TRY(fy_api_begin(machine, state, role, error));
    fy_history *history = &machine->session.history;
    if (machine->positioned && fy_terms_same(&history->start, &state->facts))
        return FY_OK;
    FY_TRY(fy_history_start_at(history, &state->facts, error));
    fy_status status = fy_history_look(history, error);
    machine->positioned = status == FY_OK;
    return status;
}

ferry_status ferry_is_terminal(ferry_machine *machine, const ferry_state *state, bool *terminal, ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, 0, &cause);
    *terminal = status == FY_OK && machine->session.history.position.terminal;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

ferry_status ferry_legal_moves(ferry_machine *machine, const ferry_state *state, size_t role, ferry_terms *moves,
                               ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, role, &cause);
    if (status == FY_OK && !FY_ASSIGN(&machine->moves, &machine->session.history.position.legal[role]))
        status = fy_out_of_memory(&cause);
    *moves = (ferry_terms){machine->moves.items, status == FY_OK ? machine->moves.count : 0};
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

/* The machine stays at the parent, since its other children are likely to be wanted next. */
static fy_status next_state(ferry_machine *machine, const ferry_state *state, const fy_term *const *joint_move,
                            ferry_state **next, fy_error *error) {
    *next = NULL;
    FY_TRY(go_to(machine, state, 0, error));
    FY_TRY(fy_position_next(&machine->session.history.position, joint_move, &machine->terms, error));
    return fy_api_state(machine->game, state->origin, &machine->terms, next, error);
}

ferry_status ferry_next_state(ferry_machine *machine, const ferry_state *state, const ferry_term *const *joint_move,
                              ferry_state **next, ferry_error *error) {
    fy_error cause;
    return fy_api_result(machine->game->rules->source, next_state(machine, state, joint_move, next, &cause), &cause,
                         error);
}

static fy_status perceive(ferry_machine *machine, const ferry_state *state, const fy_term *const *joint_move,
                          size_t role, fy_error *error) {
    const fy_position *position = &machine->session.history.position;
    FY_TRY(go_to(machine, state, role, error));
    FY_TRY(fy_position_check(position, joint_move, NULL, error));
    return fy_position_percepts(position, joint_move, role, &machine->percepts, error);
}

ferry_status ferry_percepts(ferry_machine *machine, const ferry_state *state, const ferry_term *const *joint_move,
                            size_t role, ferry_terms *percepts, ferry_error *error) {
    fy_error cause;
    fy_status status = perceive(machine, state, joint_move, role, &cause);
    *percepts = (ferry_terms){machine->percepts.items, status == FY_OK ? machine->percepts.count : 0};
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

ferry_status ferry_goal(ferry_machine *machine, const ferry_state *state, size_t role, int *goal, ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, role, &cause);
    if (status == FY_OK)
        status = fy_position_goal(&machine->session.history.position, role, goal, &cause);
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

static fy_status answer(ferry_machine *machine, const fy_inquiry *inquiry, fy_error *error) {
    const fy_question *question = &inquiry->question;
    const fy_term *head = question->rule.head;
    machine->variables.count = machine->values.count = 0;
    for (size_t i = 0; i < head->arity; i++) {
        const fy_term *name = fy_atom(question->game->terms, question->rule.variable_names[head->args[i]->variable]);
        FY_NEED(name && FY_PUSH(&machine->variables, name->name), error);
    }
    for (size_t i = 0; i < inquiry->answers.count; i++)
        FY_NEED(FY_APPEND(&machine->values, inquiry->answers.items[i]->args, head->arity), error);
    machine->answers = (ferry_answers){.count = inquiry->answers.count,
                                       .variable_count = head->arity,
                                       .variables = machine->variables.items,
                                       .values = machine->values.items};
    return FY_OK;
}

fy_status fy_api_ask(ferry_machine *machine, const char *goal, fy_inquiry *inquiry, fy_error *error) {
    fy_status status = fy_session_ask(&machine->session, goal, inquiry, error);
    machine->positioned &= status == FY_OK;
    if (status != FY_OK && inquiry->diagnostics.status != FY_OK) {
        status = fy_api_first_error(&inquiry->diagnostics, error);
        error->span = FY_NOWHERE; /* It is not in the rules. */
    }
    return status;
}

static fy_status query(ferry_machine *machine, const ferry_state *state, const char *goal, fy_error *error) {
    FY_TRY(go_to(machine, state, 0, error));
    fy_inquiry inquiry;
    fy_status status = fy_api_ask(machine, goal, &inquiry, error);
    if (status == FY_OK)
        status = answer(machine, &inquiry, error);
    fy_inquiry_free(&inquiry);
    return status;
}

ferry_status ferry_query(ferry_machine *machine, const ferry_state *state, const char *goal,
                         const ferry_answers **answers, ferry_error *error) {
    fy_error cause;
    fy_status status = query(machine, state, goal, &cause);
    *answers = status == FY_OK ? &machine->answers : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}
