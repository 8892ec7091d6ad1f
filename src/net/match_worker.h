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
} fy_thinker_options;

void fy_thinker_log(const fy_thinker_options *options, const char *format, ...) FY_PRINTF(2);

typedef struct fy_thinker fy_thinker;

/* Copies the message. The options are borrowed. NULL when memory runs out, or no thread can be started. */
fy_thinker *fy_thinker_start(const fy_message *start, const fy_thinker_options *options);
/* Waits for its thread, so end it first. No request may be waiting. */
void fy_thinker_free(fy_thinker *thinker);

/* Any threads may call the rest at once. */

/* Hands over its START, a PLAY or a STOP, which arrived at `received` on the clock of fy_wall_seconds, and returns
 * within that message's clock. For a PLAY it appends a legal move to *reply, even if the search has yet to return. */
fy_status fy_thinker_ask(fy_thinker *thinker, const fy_message *message, double received, fy_text *reply,
                         fy_error *error);

void fy_thinker_end(fy_thinker *thinker);          /* Returns at once, and so do any waiting requests. */
bool fy_thinker_ended(const fy_thinker *thinker);  /* It also ends by itself, if it cannot play the game. */
bool fy_thinker_exited(const fy_thinker *thinker); /* Freeing it will not wait. */

#endif
