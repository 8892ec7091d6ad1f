/* Questions about one state, which the evaluator answers. */
#include "api/objects.h"
#include "explain/question.h"
#include "syntax/print.h"

/* Callers tend to ask several things about a state, so what has been derived for it is kept. */
static fy_status go_to(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    FY_TRY(fy_api_begin(machine, state, role, error));
    const fy_term_vector *facts = &state->facts, *held = &machine->position.facts;
    if (machine->positioned && held->count == facts->count &&
        (facts->count == 0 || memcmp(held->items, facts->items, facts->count * sizeof *facts->items) == 0))
        return FY_OK;
    fy_status status = fy_position_set(&machine->position, facts, error);
    machine->positioned = status == FY_OK;
    return status;
}

ferry_status ferry_is_terminal(ferry_machine *machine, const ferry_state *state, bool *terminal, ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, 0, &cause);
    *terminal = status == FY_OK && machine->position.terminal;
    return fy_api_result(&machine->game->source, status, &cause, error);
}

ferry_status ferry_legal_moves(ferry_machine *machine, const ferry_state *state, size_t role, ferry_terms *moves,
                               ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, role, &cause);
    if (status == FY_OK && !FY_ASSIGN(&machine->moves, &machine->position.legal[role]))
        status = fy_out_of_memory(&cause);
    *moves = (ferry_terms){machine->moves.items, status == FY_OK ? machine->moves.count : 0};
    return fy_api_result(&machine->game->source, status, &cause, error);
}

/* The machine stays at the parent, since its other children are likely to be wanted next. */
static fy_status next_state(ferry_machine *machine, const ferry_state *state, const fy_term *const *joint_move,
                            ferry_state **next, fy_error *error) {
    const fy_position *position = &machine->position;
    const fy_term_vector *roles = &position->game->roles;
    fy_syntax syntax = position->game->program.syntax;
    *next = NULL;
    FY_TRY(go_to(machine, state, 0, error));
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_position_require_move(position, role, error));
        if (!fy_position_allows(position, role, joint_move[role]))
            return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not legal for %s",
                           fy_brief(joint_move[role], syntax).text, fy_brief(roles->items[role], syntax).text);
    }
    FY_TRY(fy_eval_set_moves(position->eval, roles->items, joint_move, roles->count, error));
    FY_TRY(fy_eval_ask(position->eval, FY_NEXT, NULL, &machine->terms, error));
    fy_terms_sort(machine->terms.items, machine->terms.count);
    return fy_api_state(machine->game, state->origin, &machine->terms, next, error);
}

ferry_status ferry_next_state(ferry_machine *machine, const ferry_state *state, const ferry_term *const *joint_move,
                              ferry_state **next, ferry_error *error) {
    fy_error cause;
    return fy_api_result(&machine->game->source, next_state(machine, state, joint_move, next, &cause), &cause, error);
}

ferry_status ferry_goal(ferry_machine *machine, const ferry_state *state, size_t role, int *goal, ferry_error *error) {
    fy_error cause;
    fy_status status = go_to(machine, state, role, &cause);
    if (status == FY_OK)
        status = fy_position_goal(&machine->position, role, goal, &cause);
    return fy_api_result(&machine->game->source, status, &cause, error);
}

static fy_status answer(ferry_machine *machine, const fy_question *question, fy_error *error) {
    const fy_term *head = question->rule.head;
    FY_TRY(fy_question_answers(question, machine->position.eval, &machine->terms, error));
    machine->variables.count = machine->values.count = 0;
    for (size_t i = 0; i < head->arity; i++) {
        const fy_term *name = fy_atom(question->game->terms, question->rule.variable_names[head->args[i]->variable]);
        FY_NEED(name && FY_PUSH(&machine->variables, name->name), error);
    }
    for (size_t i = 0; i < machine->terms.count; i++)
        FY_NEED(FY_APPEND(&machine->values, machine->terms.items[i]->args, head->arity), error);
    machine->answers = (ferry_answers){.count = machine->terms.count,
                                       .variable_count = head->arity,
                                       .variables = machine->variables.items,
                                       .values = machine->values.items};
    return FY_OK;
}

static fy_status query(ferry_machine *machine, const ferry_state *state, const char *goal, fy_error *error) {
    machine->positioned = false; /* So that no earlier moves are left in does/2. */
    FY_TRY(go_to(machine, state, 0, error));
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_question question = {0};
    fy_status status;
    if (fy_source_decode(&source, "<query>", goal, strlen(goal), &diagnostics) == FY_OK &&
        fy_question_parse(&question, machine->game->rules, &source, &diagnostics) == FY_OK) {
        status = answer(machine, &question, error);
    } else {
        status = fy_api_first_error(&diagnostics, error);
        error->span = FY_NOWHERE; /* It is not in the rules. */
    }
    fy_question_free(&question);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return status;
}

ferry_status ferry_query(ferry_machine *machine, const ferry_state *state, const char *goal,
                         const ferry_answers **answers, ferry_error *error) {
    fy_error cause;
    fy_status status = query(machine, state, goal, &cause);
    *answers = status == FY_OK ? &machine->answers : NULL;
    return fy_api_result(&machine->game->source, status, &cause, error);
}
