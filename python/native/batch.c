/* Numberings and batches. The arrays come with the right types and sizes, and the caller holds them meanwhile. */
#include "native.h"

/* For "O&": the data of a contiguous array, or NULL for None. */
static int as_array(PyObject *object, void *result) {
    Py_buffer view = {0};
    if (object != Py_None && PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) < 0)
        return false;
    *(void **)result = view.buf;
    PyBuffer_Release(&view);
    return true;
}

FUNCTION(new_numbering) {
    handle *machine, *start;
    if (!PyArg_ParseTuple(args, "O&O&", as_machine, &machine, as_state, &start))
        return NULL;
    handle *self = new_handle(NUMBERING, machine->rules);
    return capsule_if(
        self && CALL(machine, ferry_numbering_new(machine->machine, start->state, &self->numbering, &machine->error)),
        self);
}

FUNCTION(numbered) {
    handle *self;
    if (!PyArg_ParseTuple(args, "O&", as_numbering, &self))
        return NULL;
    PyObject *moves = PyList_New(0), *observations = PyList_New(0);
    for (size_t role = 0; moves && observations && role < ferry_game_roles(self->rules->game).count; role++) {
        moves = append(moves, terms_object(self, ferry_numbered_moves(self->numbering, role)));
        observations = append(observations, terms_object(self, ferry_numbered_observations(self->numbering, role)));
    }
    return Py_BuildValue("iNNN", (int)ferry_numbering_engine(self->numbering),
                         terms_object(self, ferry_numbered_facts(self->numbering)), moves, observations);
}

FUNCTION(new_batch) {
    handle *numbering;
    Py_ssize_t games;
    unsigned long long seed;
    if (!PyArg_ParseTuple(args, "O&nK", as_numbering, &numbering, &games, &seed))
        return NULL;
    handle *self = new_handle(BATCH, numbering);
    bool made =
        self && CALL(self, ferry_batch_new(numbering->numbering, (size_t)games, seed, &self->batch, &self->error));
    if (made)
        ferry_batch_set_cancel(self->batch, is_cancelled, self);
    return capsule_if(made, self);
}

static PyObject *none_if(bool done) {
    return done ? Py_NewRef(Py_None) : NULL;
}

/* For the calls that take a batch and an array, and cannot fail. */
#define ARRAY_FUNCTION(name)                                                                                           \
    FUNCTION(name) {                                                                                                   \
        handle *self;                                                                                                  \
        void *array;                                                                                                   \
        return none_if(PyArg_ParseTuple(args, "O&O&", as_batch, &self, as_array, &array) &&                            \
                       CALL(self, (ferry_##name(self->batch, array), FERRY_OK)));                                      \
    }

ARRAY_FUNCTION(batch_reset)
ARRAY_FUNCTION(batch_terminal)
ARRAY_FUNCTION(batch_stuck)
ARRAY_FUNCTION(batch_goals)
ARRAY_FUNCTION(batch_random_moves)
ARRAY_FUNCTION(batch_facts)
ARRAY_FUNCTION(batch_last_moves)

FUNCTION(batch_set_seed) {
    handle *self;
    unsigned long long seed;
    return none_if(PyArg_ParseTuple(args, "O&K", as_batch, &self, &seed) &&
                   CALL(self, (ferry_batch_set_seed(self->batch, seed), FERRY_OK)));
}

FUNCTION(batch_step) {
    handle *self;
    void *moves, *which;
    return none_if(PyArg_ParseTuple(args, "O&O&O&", as_batch, &self, as_array, &moves, as_array, &which) &&
                   CALL(self, ferry_batch_step(self->batch, moves, which, &self->error)));
}

FUNCTION(batch_legal) {
    handle *self;
    unsigned role;
    void *legal;
    return none_if(PyArg_ParseTuple(args, "O&IO&", as_batch, &self, &role, as_array, &legal) &&
                   CALL(self, ferry_batch_legal(self->batch, role, legal, &self->error)));
}

FUNCTION(batch_observe) {
    handle *self;
    unsigned role;
    void *seen;
    return none_if(PyArg_ParseTuple(args, "O&IO&", as_batch, &self, &role, as_array, &seen) &&
                   CALL(self, ferry_batch_observe(self->batch, role, seen, &self->error)));
}

FUNCTION(batch_play_out) {
    handle *self;
    unsigned most_steps;
    void *facts, *moves;
    size_t steps;
    if (!PyArg_ParseTuple(args, "O&IO&O&", as_batch, &self, &most_steps, as_array, &facts, as_array, &moves) ||
        !CALL(self, ferry_batch_play_out(self->batch, most_steps, facts, moves, &steps, &self->error)))
        return NULL;
    return PyLong_FromSize_t(steps);
}

FUNCTION(batch_state) {
    handle *self;
    Py_ssize_t game;
    if (!PyArg_ParseTuple(args, "O&n", as_batch, &self, &game))
        return NULL;
    handle *state = new_handle(STATE, self->rules);
    return capsule_if(state && CALL(self, ferry_batch_state(self->batch, (size_t)game, &state->state, &self->error)),
                      state);
}

PyMethodDef batch_functions[] = {
    ROW(new_numbering),
    ROW(numbered),
    ROW(new_batch),
    ROW(batch_reset),
    ROW(batch_terminal),
    ROW(batch_stuck),
    ROW(batch_goals),
    ROW(batch_random_moves),
    ROW(batch_facts),
    ROW(batch_last_moves),
    ROW(batch_set_seed),
    ROW(batch_step),
    ROW(batch_legal),
    ROW(batch_observe),
    ROW(batch_play_out),
    ROW(batch_state),
    {0},
};
