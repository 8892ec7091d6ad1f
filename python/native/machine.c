/* Machines: playing and searching. */
#include "native.h"

static ferry_status open_machine(handle *self, const unsigned long long *options, size_t count) {
    ferry_status status = ferry_machine_new(self->rules->game, &self->machine, &self->error);
    for (size_t option = 0; status == FERRY_OK && option < count; option++)
        status = ferry_set_option(self->machine, (ferry_option)option, options[option], &self->error);
    return status;
}

FUNCTION(new_machine) {
    handle *game;
    unsigned long long options[FERRY_OPTION_DEPTH + 1] = {0}, bytes;
    double seconds;
    if (!PyArg_ParseTuple(args, "O&KKKKdK", as_game, &game, &options[FERRY_OPTION_ENGINE],
                          &options[FERRY_OPTION_THREADS], &options[FERRY_OPTION_SEED], &options[FERRY_OPTION_DEPTH],
                          &seconds, &bytes))
        return NULL;
    handle *self = new_handle(MACHINE, game);
    bool made = self && CALL(self, open_machine(self, options, FERRY_OPTION_DEPTH + 1));
    if (made) {
        ferry_set_budget(self->machine, seconds, (size_t)bytes);
        ferry_set_cancel(self->machine, is_cancelled, self);
    }
    return capsule_if(made, self);
}

FUNCTION(cancel) {
    handle *self;
    if (!PyArg_ParseTuple(args, "O&", as_machine, &self))
        return NULL;
    self->cancelled = true;
    Py_RETURN_NONE;
}

FUNCTION(is_terminal) {
    handle *self, *state;
    bool terminal;
    if (!PyArg_ParseTuple(args, "O&O&", as_machine, &self, as_state, &state) ||
        !CALL(self, ferry_is_terminal(self->machine, state->state, &terminal, &self->error)))
        return NULL;
    return PyBool_FromLong(terminal);
}

FUNCTION(legal_moves) {
    handle *self, *state;
    unsigned role;
    ferry_terms moves;
    if (!PyArg_ParseTuple(args, "O&O&I", as_machine, &self, as_state, &state, &role) ||
        !CALL(self, ferry_legal_moves(self->machine, state->state, role, &moves, &self->error)))
        return NULL;
    return terms_object(self, moves);
}

FUNCTION(next_state) {
    handle *self, *state;
    PyObject *texts;
    if (!PyArg_ParseTuple(args, "O&O&O!", as_machine, &self, as_state, &state, &PyList_Type, &texts))
        return NULL;
    ferry_terms moves = {0};
    handle *next = new_handle(STATE, self->rules);
    bool made = next && parse_terms(next, texts, &moves) &&
                CALL(self, ferry_next_state(self->machine, state->state, moves.items, &next->state, &self->error));
    PyMem_Free((void *)moves.items);
    return capsule_if(made, next);
}

FUNCTION(goal) {
    handle *self, *state;
    unsigned role;
    int value;
    if (!PyArg_ParseTuple(args, "O&O&I", as_machine, &self, as_state, &state, &role) ||
        !CALL(self, ferry_goal(self->machine, state->state, role, &value, &self->error)))
        return NULL;
    return PyLong_FromLong(value);
}

FUNCTION(query) {
    handle *self, *state;
    const char *text;
    const ferry_answers *answers;
    if (!PyArg_ParseTuple(args, "O&O&s", as_machine, &self, as_state, &state, &text) ||
        !CALL(self, ferry_query(self->machine, state->state, text, &answers, &self->error)))
        return NULL;
    PyObject *values = terms_object(self, (ferry_terms){answers->values, answers->count * answers->variable_count});
    return values ? Py_BuildValue("nNN", (Py_ssize_t)answers->count,
                                  texts_object(answers->variables, answers->variable_count), values)
                  : NULL;
}

FUNCTION(solve) {
    handle *self, *state;
    const ferry_solution *best;
    if (!PyArg_ParseTuple(args, "O&O&", as_machine, &self, as_state, &state) ||
        !CALL(self, ferry_solve(self->machine, state->state, &best, &self->error)))
        return NULL;
    size_t roles = best->found ? ferry_game_roles(self->rules->game).count : 0;
    PyObject *goals = PyList_New(0);
    for (size_t role = 0; goals && role < roles; role++)
        goals = append(goals, PyLong_FromLong(best->goals[role]));
    const ferry_game *game = self->rules->game;
    size_t players = best->values ? ferry_game_roles(game).count - (ferry_game_chance(game) != SIZE_MAX) : 0;
    PyObject *values = PyList_New(0);
    for (size_t player = 0; values && player < players; player++)
        values = append(values, PyFloat_FromDouble(best->values[player]));
    return Py_BuildValue("NNNNKNd", goals, terms_object(self, (ferry_terms){best->line, best->length * roles}),
                         PyBool_FromLong(best->proven), PyBool_FromLong(best->shortest),
                         (unsigned long long)best->states, values, best->value_error);
}

PyMethodDef machine_functions[] = {ROW(new_machine), ROW(cancel),     ROW(is_terminal),
                                   ROW(legal_moves), ROW(next_state), ROW(goal),
                                   ROW(query),       ROW(solve),      {0}};
