/* The module, its handles, and calls that let other threads run. */
#include "native.h"

static const double seconds_between_polls = 0.05;
static const char *const kind_names[] = {"ferry.game", "ferry.state", "ferry.machine", "ferry.numbering",
                                         "ferry.batch"};

static void release(PyObject *capsule) {
    handle *self = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    switch (self->kind) {
    case GAME:
        ferry_game_free(self->game);
        break;
    case STATE:
        ferry_state_free(self->state);
        break;
    case MACHINE:
        ferry_machine_free(self->machine);
        break;
    case NUMBERING:
        ferry_numbering_free(self->numbering);
        break;
    case BATCH:
        ferry_batch_free(self->batch);
        break;
    }
    Py_XDECREF(self->kept);
    PyMem_Free(self);
}

handle *new_handle(handle_kind kind, const handle *parent) {
    handle *self = PyMem_Calloc(1, sizeof *self);
    if (!self) {
        PyErr_NoMemory();
        return NULL;
    }
    self->kind = kind;
    self->capsule = PyCapsule_New(self, kind_names[kind], release);
    if (!self->capsule) {
        PyMem_Free(self);
        return NULL;
    }
    self->kept = parent ? Py_NewRef(parent->capsule) : NULL;
    self->rules = parent ? parent->rules : self;
    return self;
}

PyObject *capsule_if(bool made, handle *self) {
    if (made)
        return self->capsule;
    if (self)
        Py_DECREF(self->capsule);
    return NULL;
}

static int as_handle(handle_kind kind, PyObject *object, handle **result) {
    *result = PyCapsule_GetPointer(object, kind_names[kind]);
    return *result != NULL;
}

int as_game(PyObject *object, void *result) {
    return as_handle(GAME, object, (handle **)result);
}

int as_state(PyObject *object, void *result) {
    return as_handle(STATE, object, (handle **)result);
}

int as_machine(PyObject *object, void *result) {
    return as_handle(MACHINE, object, (handle **)result);
}

int as_numbering(PyObject *object, void *result) {
    return as_handle(NUMBERING, object, (handle **)result);
}

int as_batch(PyObject *object, void *result) {
    return as_handle(BATCH, object, (handle **)result);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool begin_call(handle *self) {
    if (self->thread) {
        PyErr_Format(PyExc_RuntimeError, "this %s is already in use", kind_names[self->kind]);
        return false;
    }
    self->caller = pthread_self();
    self->next_poll = seconds_now() + seconds_between_polls;
    self->thread = PyThreadState_Get();
    PyEval_SaveThread();
    return true;
}

/* Signal handlers need the GIL, which is slow to get while other threads run, so they are given it only now and then.
 * One that raises an exception ends the call. */
bool is_cancelled(void *context) {
    handle *self = context;
    if (!self->cancelled && pthread_equal(pthread_self(), self->caller) && seconds_now() >= self->next_poll) {
        PyEval_RestoreThread(self->thread);
        if (PyErr_CheckSignals() < 0)
            self->cancelled = true;
        PyEval_SaveThread();
        self->next_poll = seconds_now() + seconds_between_polls;
    }
    return self->cancelled;
}

static void raise_error(const handle *self) {
    size_t game = self->kind == BATCH && self->batch ? ferry_batch_failed_game(self->batch) : SIZE_MAX;
    PyObject *errors = PyImport_ImportModule("ferry.errors");
    PyObject *raised = errors ? PyObject_CallMethod(errors, "exception_for", "iNOn", (int)self->error.status,
                                                    error_object(&self->error), self->rules->kept, (Py_ssize_t)game)
                              : NULL;
    if (raised)
        PyErr_SetObject((PyObject *)Py_TYPE(raised), raised);
    Py_XDECREF(raised);
    Py_XDECREF(errors);
}

bool end_call(handle *self, ferry_status status) {
    PyEval_RestoreThread(self->thread);
    self->thread = NULL;
    self->cancelled = false;
    if (status != FERRY_OK && !PyErr_Occurred())
        raise_error(self);
    return !PyErr_Occurred();
}

PyObject *text_object(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : Py_NewRef(Py_None);
}

PyObject *error_object(const ferry_error *error) {
    return Py_BuildValue("NNII", text_object(error->message), text_object(error->help), error->line, error->column);
}

PyObject *append(PyObject *list, PyObject *item) {
    if (list && (!item || PyList_Append(list, item) < 0))
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

PyObject *texts_object(const char *const *texts, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && texts && i < count; i++)
        list = append(list, text_object(texts[i]));
    return list;
}

PyObject *term_object(const handle *owner, const ferry_term *term) {
    const char *text = ferry_term_text(owner->rules->game, term);
    return text ? text_object(text) : PyErr_NoMemory();
}

PyObject *terms_object(const handle *owner, ferry_terms terms) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < terms.count; i++)
        list = append(list, term_object(owner, terms.items[i]));
    return list;
}

bool parse_terms(handle *owner, PyObject *texts, ferry_terms *terms) {
    size_t count = (size_t)PyList_GET_SIZE(texts);
    const ferry_term **items = (const ferry_term **)PyMem_Calloc(count, sizeof *items);
    *terms = (ferry_terms){items, count};
    if (!items)
        PyErr_NoMemory();
    for (size_t i = 0; i < count && !PyErr_Occurred(); i++) {
        const char *text;
        if (PyArg_Parse(PyList_GET_ITEM(texts, i), "s", &text) &&
            ferry_term_parse(owner->rules->game, text, &items[i], &owner->error) != FERRY_OK)
            raise_error(owner);
    }
    return !PyErr_Occurred();
}

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ferry._native", .m_methods = game_functions};
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddFunctions(module, machine_functions) < 0 || PyModule_AddFunctions(module, batch_functions) < 0 ||
         PyModule_AddFunctions(module, workbench_functions) < 0 ||
         PyModule_AddStringConstant(module, "version", ferry_version()) < 0))
        Py_CLEAR(module);
    return module;
}
