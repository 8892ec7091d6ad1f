/* JSON-RPC messages, in the frames of the Language Server Protocol. */
#ifndef FY_LSP_TRANSPORT_H
#define FY_LSP_TRANSPORT_H

#include "json/values.h"

#include <stdio.h>

enum {
    FY_LSP_PARSE_ERROR = -32700,
    FY_LSP_INVALID_REQUEST = -32600,
    FY_LSP_UNKNOWN_METHOD = -32601,
    FY_LSP_INVALID_PARAMETERS = -32602,
    FY_LSP_NOT_INITIALIZED = -32002,
    FY_LSP_CANCELLED = -32800,
    FY_LSP_FAILED = -32803,
};

/* What has arrived and not yet been taken. A zeroed inbox is empty. */
typedef struct {
    fy_text bytes;
    size_t unwanted; /* The rest of a message that is too long, which is dropped as it comes. */
} fy_inbox;

/* Appends what can be read without waiting twice. False at the end of the input. */
bool fy_read_some(int descriptor, fy_text *bytes);
void fy_drop_front(fy_text *bytes, size_t count);

/* Takes the next frame, if a whole one has arrived. *message is NULL, and *error says why, if it is malformed. */
bool fy_inbox_take(fy_inbox *inbox, json_t **message, fy_error *error);

/* These take over their last argument. A result of NULL, which is how memory runs out, makes an error. */
json_t *fy_lsp_result(json_t *id, json_t *result);
json_t *fy_lsp_notification(const char *method, json_t *parameters);
json_t *fy_lsp_error(json_t *id, int code, const char *message);

void fy_lsp_send(FILE *out, json_t *message); /* And releases it. */

#endif
