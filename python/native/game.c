/* Games and states. */
#include "native.h"

PyObject *entries_object(const ferry_report *report) {
    PyObject *list = PyList_New(0);
    const ferry_diagnostic *entry;
    for (size_t i = 0; list && (entry = ferry_report_entry(report, i)); i++)
        list = append(list, Py_BuildValue("isN", (int)entry->severity, entry->code, error_object(&entry->detail)));
    return list;
}

/* Rules that do not load are no failure here, since the caller wants the whole report. */
static ferry_status load_rules(handle *self, const ferry_input *rules, size_t count, const char *start,
                               ferry_syntax syntax, ferry_report **report) {
    ferry_status status = ferry_game_load_inputs(rules, count, start ? &(ferry_input){.path = start} : NULL, syntax,
                                                 &self->game, report, &self->error);
    return *report ? FERRY_OK : status;
}

/* From pairs of bytes and whether they are a path. The inputs borrow from the tuple. */
static ferry_input *parse_inputs(PyObject *pairs) {
    ferry_input *inputs = PyMem_Calloc((size_t)PyTuple_GET_SIZE(pairs) + 1, sizeof *inputs);
    if (!inputs)
        return (ferry_input *)PyErr_NoMemory();
    for (Py_ssize_t i = 0, size; i < PyTuple_GET_SIZE(pairs); i++) {
        const char *bytes;
        int is_path;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(pairs, i), "y#p", &bytes, &size, &is_path)) {
            PyMem_Free(inputs);
            return NULL;
        }
        inputs[i] = (ferry_input){is_path ? bytes : NULL, bytes, (size_t)size};
    }
    return inputs;
}

FUNCTION(load) {
    PyObject *name, *pairs, *result = NULL;
    const char *start;
    int syntax;
    ferry_report *report = NULL;
    ferry_input *inputs =
        PyArg_ParseTuple(args, "UO!yi", &name, &PyTuple_Type, &pairs, &start, &syntax) ? parse_inputs(pairs) : NULL;
    handle *self = inputs ? new_handle(GAME, NULL) : NULL;
    if (self) {
        size_t count = (size_t)PyTuple_GET_SIZE(pairs);
        self->kept = Py_NewRef(name);
        if (CALL(self, load_rules(self, inputs, count, *start ? start : NULL, (ferry_syntax)syntax, &report)))
            result = Py_BuildValue("OiNN", self->capsule, (int)self->error.status, entries_object(report),
                                   text_object(ferry_report_text(report)));
        Py_DECREF(self->capsule);
    }
    ferry_report_free(report);
    PyMem_Free(inputs);
    return result;
}

FUNCTION(roles) {
    handle *game;
    return PyArg_ParseTuple(args, "O&", as_game, &game) ? terms_object(game, ferry_game_roles(game->game)) : NULL;
}

FUNCTION(initial_state) {
    handle *game, *self = PyArg_ParseTuple(args, "O&", as_game, &game) ? new_handle(STATE, game) : NULL;
    return capsule_if(self && CALL(self, ferry_state_initial(game->game, &self->state, &self->error)), self);
}

FUNCTION(state_from_facts) {
    PyObject *texts;
    ferry_terms facts = {0};
    handle *game,
        *self = PyArg_ParseTuple(args, "O&O!", as_game, &game, &PyList_Type, &texts) ? new_handle(STATE, game) : NULL;
    bool made = self && parse_terms(self, texts, &facts) &&
                CALL(self, ferry_state_from_facts(game->game, facts, &self->state, &self->error));
    PyMem_Free((void *)facts.items);
    return capsule_if(made, self);
}

FUNCTION(state_facts) {
    handle *state;
    return PyArg_ParseTuple(args, "O&", as_state, &state) ? terms_object(state, ferry_state_facts(state->state)) : NULL;
}

PyMethodDef game_functions[] = {ROW(load),        ROW(roles), ROW(initial_state), ROW(state_from_facts),
                                ROW(state_facts), {0}};
