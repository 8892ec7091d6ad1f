/* Questions about one state, which the evaluator answers. */
#include "api/objects.h"
#include "syntax/print.h"
#include "workbench/question.h"

/* Callers tend to ask several things about a state, so what has been derived for it is kept. */
static fy_status go_to(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    FY_TRY(fy_api_begin(machine, state, role, error));
    const fy_term_vector *facts = &state->facts;
    if (machine->positioned && machine->position.count == facts->count &&
        (facts->count == 0 || memcmp(machine->position.items, facts->items, facts->count * sizeof *facts->items) == 0))
        return FY_OK;
    machine->positioned = false;
    FY_TRY(fy_eval_set_state(machine->eval, facts->items, facts->count, error));
    machine->positioned = FY_ASSIGN(&machine->position, facts);
    return machine->positioned ? FY_OK : fy_out_of_memory(error);
}

static fy_status is_terminal(ferry_machine *machine, const ferry_state *state, size_t role, bool *terminal,
                             fy_error *error) {
    FY_TRY(go_to(machine, state, role, error));
    FY_TRY(fy_eval_ask(machine->eval, FY_TERMINAL, NULL, &machine->terms, error));
    *terminal = machine->terms.count > 0;
    return FY_OK;
}

ferry_status ferry_is_terminal(ferry_machine *machine, const ferry_state *state, bool *terminal, ferry_error *error) {
    fy_error cause;
    return fy_api_result(&machine->game->source, is_terminal(machine, state, 0, terminal, &cause), &cause, error);
}

static fy_status legal_moves(ferry_machine *machine, const ferry_state *state, size_t role, ferry_terms *moves,
                             fy_error *error) {
    bool terminal;
    *moves = (ferry_terms){0};
    FY_TRY(is_terminal(machine, state, role, &terminal, error));
    if (terminal)
        return FY_OK;
    FY_TRY(fy_eval_ask(machine->eval, FY_LEGAL, machine->game->rules->roles.items[role], &machine->moves, error));
    fy_terms_sort(machine->moves.items, machine->moves.count);
    *moves = (ferry_terms){machine->moves.items, machine->moves.count};
    return FY_OK;
}

ferry_status ferry_legal_moves(ferry_machine *machine, const ferry_state *state, size_t role, ferry_terms *moves,
                               ferry_error *error) {
    fy_error cause;
    return fy_api_result(&machine->game->source, legal_moves(machine, state, role, moves, &cause), &cause, error);
}

static fy_status check_move(ferry_machine *machine, const fy_term *role, const fy_term *move, fy_error *error) {
    FY_TRY(fy_eval_ask(machine->eval, FY_LEGAL, role, &machine->terms, error));
    for (size_t i = 0; i < machine->terms.count; i++)
        if (machine->terms.items[i] == move)
            return FY_OK;
    fy_syntax syntax = machine->game->rules->program.syntax;
    return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not legal for %s", fy_brief(move, syntax).text,
                   fy_brief(role, syntax).text);
}

/* `joint_move` may point into the moves or the solution that the machine has lent, so this leaves those alone. */
static fy_status next_state(ferry_machine *machine, const ferry_state *state, const fy_term *const *joint_move,
                            ferry_state **next, fy_error *error) {
    const fy_term_vector *roles = &machine->game->rules->roles;
    bool terminal;
    *next = NULL;
    FY_TRY(is_terminal(machine, state, 0, &terminal, error));
    if (terminal)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "no move is legal: the game is over");
    for (size_t role = 0; role < roles->count; role++)
        FY_TRY(check_move(machine, roles->items[role], joint_move[role], error));
    FY_TRY(fy_eval_set_moves(machine->eval, roles->items, joint_move, roles->count, error));
    FY_TRY(fy_eval_ask(machine->eval, FY_NEXT, NULL, &machine->terms, error));
    fy_terms_sort(machine->terms.items, machine->terms.count);
    return fy_api_state(machine->game, state->origin, &machine->terms, next, error);
}

ferry_status ferry_next_state(ferry_machine *machine, const ferry_state *state, const ferry_term *const *joint_move,
                              ferry_state **next, ferry_error *error) {
    fy_error cause;
    return fy_api_result(&machine->game->source, next_state(machine, state, joint_move, next, &cause), &cause, error);
}

static fy_status goal_of(ferry_machine *machine, const ferry_state *state, size_t role, int *goal, fy_error *error) {
    fy_int_vector *scores = &machine->scores;
    FY_TRY(go_to(machine, state, role, error));
    FY_TRY(fy_eval_scores(machine->eval, FY_GOAL, machine->game->rules->roles.items[role], scores, error));
    *goal = scores->count > 0 ? scores->items[scores->count - 1] : 0;
    return FY_OK;
}

ferry_status ferry_goal(ferry_machine *machine, const ferry_state *state, size_t role, int *goal, ferry_error *error) {
    fy_error cause;
    return fy_api_result(&machine->game->source, goal_of(machine, state, role, goal, &cause), &cause, error);
}

static fy_status answer(ferry_machine *machine, const fy_question *question, fy_error *error) {
    const fy_term *head = question->rule.head;
    FY_TRY(fy_question_answers(question, machine->eval, &machine->terms, error));
    machine->variables.count = machine->values.count = 0;
    for (size_t i = 0; i < head->arity; i++) {
        const fy_term *name = fy_atom(question->game->terms, question->rule.variable_names[head->args[i]->variable]);
        if (!name || !FY_PUSH(&machine->variables, name->name))
            return fy_out_of_memory(error);
    }
    for (size_t i = 0; i < machine->terms.count; i++)
        if (!FY_APPEND(&machine->values, machine->terms.items[i]->args, head->arity))
            return fy_out_of_memory(error);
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
