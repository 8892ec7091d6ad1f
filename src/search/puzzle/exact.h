/* An exact method looks for a shortest line to one goal, and proves as it goes that none is shorter than so many moves.
 * It works in brief steps, so that it can take turns with the others. */
#ifndef FY_SEARCH_PUZZLE_EXACT_H
#define FY_SEARCH_PUZZLE_EXACT_H

#include "search/solve/context.h"

/* The method keeps all but the first two up to date. */
typedef struct {
    int goal;    /* It aims at an ending with this goal or more. */
    size_t room; /* The memory that it may hold. Beyond it, a step gives FY_STOPPED and the method is dropped. */

    uint32_t fewest_moves; /* No shorter line reaches the goal. FY_NO_LINE if none does. */
    double work;           /* In the unit of attempt.h. */
    size_t bytes;
    bool retired; /* It has no more to do. */
} fy_exact_progress;

typedef struct {
    const char *name;
    /* Leaves *search NULL if it does not suit the puzzle. Otherwise it is freed whatever the result. It borrows both
     * the context and *progress. */
    fy_status (*start)(fy_solve_context *context, fy_exact_progress *progress, void **search, fy_error *error);
    /* Records a line in the context if it finds a better one, and adds to the solution's `states`. */
    fy_status (*step)(void *search, fy_error *error);
    void (*free)(void *search);
} fy_exact_method;

enum { FY_EXACT_METHOD_COUNT = 1 };

/* All of them at work on one puzzle. Zeroed at first. */
typedef struct {
    struct {
        bool started;
        void *search;
        fy_exact_progress progress;
    } records[FY_EXACT_METHOD_COUNT];
    int goal;              /* That they aim at. */
    uint32_t fewest_moves; /* The most that any has proven. */
} fy_exact_searches;

/* Runs each until it has done `amount` of work in all, or a few times that if it has proven more than `known` moves and
 * no other has proven more. They share what is left of the context's memory once `used` bytes are taken. */
fy_status fy_exact_run(fy_exact_searches *searches, fy_solve_context *context, double amount, uint32_t known,
                       size_t used, fy_error *error);
size_t fy_exact_bytes(const fy_exact_searches *searches);
double fy_exact_work(const fy_exact_searches *searches);
bool fy_exact_retired(const fy_exact_searches *searches);
/* Whether they have proven that no line shorter than the solution's has its goal. */
bool fy_exact_none_shorter(const fy_exact_searches *searches, const fy_solution *solution);
void fy_exact_free(fy_exact_searches *searches);

#endif
