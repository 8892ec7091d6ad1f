/* The checker, explanations, hints, drawings and conversion. */
#include "native.h"

static PyObject *finding_object(const handle *self, const ferry_finding *finding) {
    ferry_terms line = {finding->line, finding->length * ferry_game_roles(self->rules->game).count};
    PyObject *entries = entries_object(finding->report);
    return entries ? Py_BuildValue("NN", entries, finding->played ? terms_object(self, line) : Py_NewRef(Py_None))
                   : NULL;
}

FUNCTION(check) {
    handle *self, *start;
    const ferry_findings *found;
    if (!PyArg_ParseTuple(args, "O&O&", as_machine, &self, as_state, &start) ||
        !CALL(self, ferry_check(self->machine, start->state, &found, &self->error)))
        return NULL;
    PyObject *list = PyList_New(0);
    for (const ferry_finding *finding = found->first; list && finding; finding = finding->next)
        list = append(list, finding_object(self, finding));
    return Py_BuildValue("NNKs", list, PyBool_FromLong(found->exhaustive), (unsigned long long)found->states,
                         found->json);
}

static PyObject *reasons_object(const ferry_reason *reason) {
    PyObject *list = PyList_New(0);
    for (; list && reason; reason = reason->next) {
        PyObject *holds = !reason->is_goal ? Py_None : reason->holds ? Py_True : Py_False;
        list = append(list, Py_BuildValue("NONINN", text_object(reason->text), holds, text_object(reason->remark),
                                          reason->line, PyBool_FromLong(reason->unfinished),
                                          reasons_object(reason->first_child)));
    }
    return list;
}

FUNCTION(explain) {
    handle *self, *state;
    const char *goal;
    const ferry_explanation *why;
    if (!PyArg_ParseTuple(args, "O&O&s", as_machine, &self, as_state, &state, &goal) ||
        !CALL(self, ferry_explain(self->machine, state->state, goal, &why, &self->error)))
        return NULL;
    return Py_BuildValue("NNN", PyBool_FromLong(why->holds), reasons_object(why->first), text_object(why->text));
}

FUNCTION(hints) {
    handle *self, *state;
    unsigned role;
    const ferry_hint *hint;
    if (!PyArg_ParseTuple(args, "O&O&I", as_machine, &self, as_state, &state, &role) ||
        !CALL(self, ferry_hints(self->machine, state->state, role, &hint, &self->error)))
        return NULL;
    PyObject *list = PyList_New(0);
    for (; list && hint; hint = hint->next)
        list = append(list, Py_BuildValue("NdNI", term_object(self, hint->move), hint->value,
                                          PyBool_FromLong(hint->proven), hint->distance));
    return list;
}

FUNCTION(draw) {
    handle *self, *state;
    const ferry_drawing *drawing;
    if (!PyArg_ParseTuple(args, "O&O&", as_machine, &self, as_state, &state) ||
        !CALL(self, ferry_draw(self->machine, state->state, &drawing, &self->error)))
        return NULL;
    return Py_BuildValue(
        "NnNNNN", text_object(drawing->text), (Py_ssize_t)drawing->columns,
        texts_object(drawing->cells, drawing->rows * drawing->columns), texts_object(drawing->row_names, drawing->rows),
        texts_object(drawing->column_names, drawing->columns), terms_object(self, drawing->other_facts));
}

FUNCTION(convert) {
    handle *self;
    int syntax;
    const char *text;
    if (!PyArg_ParseTuple(args, "O&i", as_machine, &self, &syntax) ||
        !CALL(self, ferry_convert(self->machine, (ferry_syntax)syntax, &text, &self->error)))
        return NULL;
    return text_object(text);
}

PyMethodDef workbench_functions[] = {ROW(check), ROW(explain), ROW(hints), ROW(draw), ROW(convert), {0}};
