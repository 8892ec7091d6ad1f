#include "lsp/transport.h"

#include "syntax/source.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

/* Escapes may double a text. */
enum { LONGEST_MESSAGE = 2 * FY_MAX_SOURCE_BYTES, LONGEST_HEADER = 1 << 16 };

bool fy_read_some(int descriptor, fy_text *bytes) {
    char block[1 << 16];
    ssize_t count = read(descriptor, block, sizeof block);
    if (count > 0)
        fy_text_add_bytes(bytes, block, (size_t)count);
    return !bytes->failed && (count > 0 || (count < 0 && errno == EINTR));
}

void fy_drop_front(fy_text *bytes, size_t count) {
    if (count == 0)
        return;
    memmove(bytes->bytes, bytes->bytes + count, bytes->length - count);
    fy_text_truncate(bytes, bytes->length - count);
}

/* Where `word` ends, in any case, or 0. */
static size_t find(const char *bytes, size_t size, const char *word) {
    size_t length = strlen(word);
    for (size_t end = length; end <= size; end++)
        if (strncasecmp(bytes + end - length, word, length) == 0)
            return end;
    return 0;
}

static bool refuse_frame(fy_inbox *inbox, size_t size, const char *why, fy_error *error) {
    fy_drop_front(&inbox->bytes, size);
    fy_fail(error, FY_INVALID, FY_NOWHERE, "%s", why);
    return true;
}

bool fy_inbox_take(fy_inbox *inbox, json_t **message, fy_error *error) {
    size_t dropped = FY_MIN(inbox->unwanted, inbox->bytes.length);
    fy_drop_front(&inbox->bytes, dropped);
    inbox->unwanted -= dropped;
    *message = NULL;

    /* The field is sought anywhere before the blank line, which finds the way back after a frame of the wrong length.
     */
    const char *bytes = fy_text_string(&inbox->bytes);
    size_t size = inbox->bytes.length, header = find(bytes, size, HEADER_END);
    if (header == 0)
        return size > LONGEST_HEADER && refuse_frame(inbox, size - LONGEST_HEADER / 2, "expected a header", error);
    size_t field = find(bytes, header, LENGTH_FIELD);
    char *end = NULL;
    long long length = field ? strtoll(bytes + field, &end, 10) : -1;
    if (length < 0 || end == bytes + field || end > bytes + header)
        return refuse_frame(inbox, header, "the header has no " LENGTH_FIELD " with a number", error);
    if (length > LONGEST_MESSAGE) {
        inbox->unwanted = (size_t)length;
        return refuse_frame(inbox, header, "the message is too long", error);
    }
    if (size - header < (size_t)length)
        return false;
    json_error_t fault;
    *message = json_loadb(bytes + header, (size_t)length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &fault);
    if (!*message)
        return refuse_frame(inbox, header + (size_t)length, fault.text, error);
    fy_drop_front(&inbox->bytes, header + (size_t)length);
    return true;
}

json_t *fy_lsp_error(json_t *id, int code, const char *message) {
    return json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code", code, "message",
                     fy_json_text(message));
}

json_t *fy_lsp_result(json_t *id, json_t *result) {
    if (!result)
        return fy_lsp_error(id, FY_LSP_FAILED, "out of memory");
    return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
}

json_t *fy_lsp_notification(const char *method, json_t *parameters) {
    return json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", parameters);
}

void fy_lsp_send(FILE *out, json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        fprintf(out, LENGTH_FIELD " %zu" HEADER_END "%s", strlen(text), text);
    fflush(out);
    free(text);
    json_decref(message);
}
