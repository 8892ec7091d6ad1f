/* Plays one match on a thread of its own, so that no rule sheet, however slow, can make an answer late. Requests are
 * dealt with in order, and between them it thinks ahead. */
#ifndef FY_NET_MATCH_WORKER_H
#define FY_NET_MATCH_WORKER_H

#include "net/protocol.h"
#include "search/player/player.h"

typedef struct {
    fy_player_options player;
    double seconds; /* The longest that it thinks about one message, or 0 to use the clocks. */
    size_t memory;
    fy_memory_cap cap;
    /* May be NULL. Called from any thread with a line for people, which may quote whatever was sent. */
    void (*log)(void *context, const char *line);
    void *context;
} fy_match_worker_options;

void fy_match_worker_log(const fy_match_worker_options *options, const char *format, ...) FY_PRINTF(2);

typedef struct fy_match_worker fy_match_worker;

/* Copies the message. The options are borrowed. NULL when memory runs out, or no thread can be started. */
fy_match_worker *fy_match_worker_start(const fy_message *start, const fy_match_worker_options *options);
/* Waits for its thread, so end it first. No request may be waiting. */
void fy_match_worker_free(fy_match_worker *worker);

/* Any threads may call the rest at once. */

/* Hands over its START, a PLAY or a STOP, which arrived at `received` on the clock of fy_wall_seconds, and returns
 * within that message's clock. For a PLAY it appends a legal move to *reply, even if the search has yet to return. */
fy_status fy_match_worker_ask(fy_match_worker *worker, const fy_message *message, double received, fy_text *reply,
                              fy_error *error);

void fy_match_worker_end(fy_match_worker *worker);          /* Returns at once, and so do any waiting requests. */
bool fy_match_worker_ended(const fy_match_worker *worker);  /* It also ends by itself, if it cannot play the game. */
bool fy_match_worker_exited(const fy_match_worker *worker); /* Freeing it will not wait. */

#endif
