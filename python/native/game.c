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
static ferry_status load_rules(handle *self, const char *bytes, size_t size, bool is_path, ferry_syntax syntax,
                               ferry_report **report) {
    ferry_status status = is_path ? ferry_game_load_file(bytes, syntax, &self->game, report, &self->error)
                                  : ferry_game_load(bytes, size, syntax, &self->game, report, &self->error);
    return *report ? FERRY_OK : status;
}

FUNCTION(load) {
    PyObject *name, *result = NULL;
    const char *bytes;
    Py_ssize_t size;
    int is_path, syntax;
    ferry_report *report = NULL;
    handle *self =
        PyArg_ParseTuple(args, "Uy#pi", &name, &bytes, &size, &is_path, &syntax) ? new_handle(GAME, NULL) : NULL;
    if (!self)
        return NULL;
    self->kept = Py_NewRef(name);
    if (CALL(self, load_rules(self, bytes, (size_t)size, is_path, (ferry_syntax)syntax, &report)))
        result = Py_BuildValue("OiNN", self->capsule, (int)self->error.status, entries_object(report),
                               text_object(ferry_report_text(report)));
    ferry_report_free(report);
    Py_DECREF(self->capsule);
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
