/* Errors are values: they need no allocation, and point into the rule text by byte offset. */
#ifndef FY_BASE_ERROR_H
#define FY_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define FY_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define FY_VPRINTF(format_index) __attribute__((format(printf, format_index, 0)))

typedef enum {
    FY_OK,
    FY_INVALID, /* The input cannot be read, or is wrong. */
    FY_LIMIT,   /* A stated limit was passed. */
    FY_MEMORY,  /* An allocation failed. */
    FY_STOPPED, /* Time ran out, or the caller cancelled. */
    FY_HORIZON, /* Play left what the circuit covers; see fy_engine_run. */
} fy_status;

/* The bytes from `start` up to `end` of a source text. An `end` of 0 means no location. */
typedef struct {
    uint32_t start, end;
} fy_span;

#define FY_NOWHERE ((fy_span){0, 0})

typedef struct {
    fy_status status;
    fy_span span;
    char message[512];
    char help[256]; /* The fix, where one is known. */
} fy_error;

/* Fills *error, and returns `status`. A message that does not fit is cut short. */
fy_status fy_fail(fy_error *error, fy_status status, fy_span span, const char *format, ...) FY_PRINTF(4);
void fy_suggest(fy_error *error, const char *format, ...) FY_PRINTF(2);

static inline fy_status fy_out_of_memory(fy_error *error) {
    fy_fail(error, FY_MEMORY, FY_NOWHERE, "out of memory");
    return FY_MEMORY;
}

/* Returns from the calling function unless `call` gives FY_OK. */
#define FY_TRY(call)                                                                                                   \
    do {                                                                                                               \
        fy_status tried_ = (call);                                                                                     \
        if (tried_ != FY_OK)                                                                                           \
            return tried_;                                                                                             \
    } while (0)

/* The containers and constructors say that memory ran out with false or NULL. This turns that into the status which
 * carries it from there on: it returns FY_MEMORY from the calling function unless `allocated`. */
#define FY_NEED(allocated, error)                                                                                      \
    do {                                                                                                               \
        if (!(allocated))                                                                                              \
            return fy_out_of_memory(error);                                                                            \
    } while (0)

#endif
