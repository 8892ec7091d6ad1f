/* Shares work, threads and memory among the scouts. */
#ifndef FY_SEARCH_PUZZLE_PORTFOLIO_H
#define FY_SEARCH_PUZZLE_PORTFOLIO_H

#include "search/puzzle/attempt.h"
#include "search/solve/context.h"

enum { FY_SCOUT_COUNT = 5 };

/* How far each has got. Zeroed at first. */
typedef struct {
    struct {
        unsigned level;
        double work;
        bool retired;
    } records[FY_SCOUT_COUNT];
} fy_scouts;

/* Sends each out until it has done `amount` of work in all, or one has won, and records any better line in the quest.
 * `used` bytes of the quest's memory are taken. */
fy_status fy_send_scouts(fy_scouts *scouts, fy_quest *quest, double amount, size_t used, fy_error *error);

/* Whether none has more to try. */
bool fy_scouts_retired(const fy_scouts *scouts);

#endif
