/* The messages of the GGP match protocol, and the S-expressions that they are written in. Nothing here allocates or
 * recurses, since the text comes from anyone. */
#ifndef FY_NET_PROTOCOL_H
#define FY_NET_PROTOCOL_H

#include "base/text.h"

enum { FY_MAX_MESSAGE_BYTES = 16 << 20 };

typedef struct {
    const char *bytes;
    size_t length;
} fy_slice;

fy_slice fy_slice_of(const fy_text *text);
bool fy_slice_equals(fy_slice left, fy_slice right); /* In any letter case. */

/* Takes the next symbol or whole list from *rest. False if there is none, or its brackets do not balance. */
bool fy_next_item(fy_slice *rest, fy_slice *item);
bool fy_item_is_list(fy_slice item);
fy_slice fy_item_contents(fy_slice list); /* Without its brackets. */

/* Appends KIF on one line, without comments and in lower case. */
void fy_write_plain(fy_text *out, fy_slice kif);

typedef enum { FY_INFO, FY_PING, FY_PREVIEW, FY_START, FY_PLAY, FY_STOP, FY_ABORT } fy_message_kind;

/* Its slices point into the text that it was read from. */
typedef struct {
    fy_message_kind kind;
    fy_slice id;
    fy_slice role, rules; /* The rules have no brackets around them. */
    double start_clock, play_clock;
    fy_slice moves;    /* One item: the last joint move, or percepts, or a symbol such as NIL for none. */
    fy_slice own_move; /* Empty unless it comes with the percepts. */
} fy_message;

/* A blank text is INFO. */
fy_status fy_message_read(fy_slice text, fy_message *message, fy_error *error);

#endif
