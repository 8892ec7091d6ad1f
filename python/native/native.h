/* ferry._native: the public C calls, one for one. python/ferry gives them their classes, and checks their arguments.
 * As in Python's own interface, false and NULL mean that an exception is set. */
#ifndef FERRY_NATIVE_H
#define FERRY_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <ferry/batch.h>
#include <ferry/workbench.h>
#include <pthread.h>
#include <stdatomic.h>

typedef enum { GAME, STATE, MACHINE, NUMBERING, BATCH } handle_kind;

/* What a capsule holds. */
typedef struct handle {
    handle_kind kind;
    union {
        ferry_game *game;
        ferry_state *state;
        ferry_machine *machine;
        ferry_numbering *numbering;
        ferry_batch *batch;
    };
    PyObject *capsule;          /* Borrowed. */
    PyObject *kept;             /* The capsule that this one needs alive or, for a game, its file's name. */
    const struct handle *rules; /* The game's handle. */

    /* The call in hand. */
    ferry_error error;
    PyThreadState *thread; /* NULL between calls. */
    pthread_t caller;
    double next_poll;
    atomic_bool cancelled;
} handle;

/* A capsule whose handle holds no object yet. `parent` is NULL for a game. */
handle *new_handle(handle_kind kind, const handle *parent);
/* The new capsule, if its object was `made`. */
PyObject *capsule_if(bool made, handle *self);

/* For "O&". Each gives a `handle *`. */
int as_game(PyObject *object, void *result);
int as_state(PyObject *object, void *result);
int as_machine(PyObject *object, void *result);
int as_numbering(PyObject *object, void *result);
int as_batch(PyObject *object, void *result);

/* Makes a call that fills `self->error`, without the GIL. */
#define CALL(self, call) (begin_call(self) && end_call(self, call))
bool begin_call(handle *self);
bool end_call(handle *self, ferry_status status);
/* For ferry_set_cancel, with a handle. */
bool is_cancelled(void *context);

/* A message may have been cut short within a character. NULL is None. */
PyObject *text_object(const char *text);
PyObject *texts_object(const char *const *texts, size_t count);
/* Message, help, line and column. */
PyObject *error_object(const ferry_error *error);
/* A list of severity, code and error_object. */
PyObject *entries_object(const ferry_report *report);
PyObject *term_object(const handle *owner, const ferry_term *term);
PyObject *terms_object(const handle *owner, ferry_terms terms);
/* From a list of texts. The caller gives `terms->items` to PyMem_Free, whatever the result. */
bool parse_terms(handle *owner, PyObject *texts, ferry_terms *terms);
/* Appends `item` to `list`, and returns the list. It takes over both, and either may be NULL. */
PyObject *append(PyObject *list, PyObject *item);

/* A function of the module, and its row in a table. */
#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *args)
#define ROW(name)                                                                                                      \
    { #name, name, METH_VARARGS, NULL }

extern PyMethodDef game_functions[], machine_functions[], batch_functions[], workbench_functions[];

#endif
