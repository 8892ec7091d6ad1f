#include "net/protocol.h"

#include "base/vector.h"

#include <string.h>

enum { MAX_ARGUMENTS = 6, MAX_ID_BYTES = 1024, MAX_MOVES_BYTES = 64 << 10, MAX_CLOCK = 1000000 };

#define MALFORMED(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

fy_slice fy_slice_of(const fy_text *text) {
    return (fy_slice){fy_text_string(text), text->length};
}

static char lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

bool fy_slice_equals(fy_slice left, fy_slice right) {
    if (left.length != right.length)
        return false;
    for (size_t i = 0; i < left.length; i++)
        if (lower(left.bytes[i]) != lower(right.bytes[i]))
            return false;
    return true;
}

static bool is_blank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_bracket(char character) {
    return character == '(' || character == ')';
}

/* A bracket or a symbol. */
static bool next_token(fy_slice *rest, fy_slice *token) {
    const char *at = rest->bytes, *end = at + rest->length;
    for (bool comment = false; at < end && (comment || *at == ';' || is_blank(*at)); at++)
        comment = (comment || *at == ';') && *at != '\n' && *at != '\r';
    const char *start = at;
    if (at < end && is_bracket(*at))
        at++;
    else
        while (at < end && !is_blank(*at) && !is_bracket(*at) && *at != ';')
            at++;
    *token = (fy_slice){start, (size_t)(at - start)};
    *rest = (fy_slice){at, (size_t)(end - at)};
    return token->length > 0;
}

bool fy_next_item(fy_slice *rest, fy_slice *item) {
    if (!next_token(rest, item) || *item->bytes == ')')
        return false;
    fy_slice token;
    for (size_t depth = *item->bytes == '('; depth > 0; depth = depth + (*token.bytes == '(') - (*token.bytes == ')'))
        if (!next_token(rest, &token))
            return false;
    item->length = (size_t)(rest->bytes - item->bytes);
    return true;
}

bool fy_item_is_list(fy_slice item) {
    return *item.bytes == '(';
}

fy_slice fy_item_contents(fy_slice list) {
    return (fy_slice){list.bytes + 1, list.length - 2};
}

static void separate(fy_text *out, char previous, fy_slice token) {
    if (previous != '(' && *token.bytes != ')')
        fy_text_add_char(out, ' ');
}

void fy_write_plain(fy_text *out, fy_slice kif) {
    fy_slice token;
    for (char previous = '('; next_token(&kif, &token); previous = *token.bytes) {
        separate(out, previous, token);
        for (size_t i = 0; i < token.length; i++)
            fy_text_add_char(out, lower(token.bytes[i]));
    }
}

/* Bit n of `counts` allows n arguments. Some managers add a clock of their own to START. With four arguments, PLAY and
 * STOP are those of GDL-II: id, turn, own move, percepts. */
static const struct {
    const char *name, *form;
    unsigned counts;
} forms[] = {
    [FY_INFO] = {"info", "(INFO)", 1 << 0},
    [FY_PING] = {"ping", "(PING)", 1 << 0},
    [FY_PREVIEW] = {"preview", "(PREVIEW (rules) seconds)", 1 << 2},
    [FY_START] = {"start", "(START id role (rules) start-clock play-clock)", 1 << 5 | 1 << 6},
    [FY_PLAY] = {"play", "(PLAY id (moves)) or (PLAY id NIL)", 1 << 2 | 1 << 4},
    [FY_STOP] = {"stop", "(STOP id (moves))", 1 << 2 | 1 << 4},
    [FY_ABORT] = {"abort", "(ABORT id)", 1 << 1},
};

static bool read_clock(fy_slice item, double *seconds) {
    char digits[32] = {0}, *end;
    memcpy(digits, item.bytes, FY_MIN(item.length, sizeof digits - 1));
    *seconds = strtod(digits, &end);
    return (size_t)(end - digits) == item.length && *seconds >= 0 && *seconds <= MAX_CLOCK;
}

static fy_status read_arguments(const fy_slice *arguments, size_t count, fy_message *message, fy_error *error) {
    fy_message_kind kind = message->kind;
    bool fits = forms[kind].counts >> count & 1;
    if (fits && kind >= FY_START) {
        message->id = arguments[0];
        fits = !fy_item_is_list(message->id) && message->id.length <= MAX_ID_BYTES;
    }
    if (fits && kind == FY_START) {
        fits = fy_item_is_list(arguments[2]) && read_clock(arguments[3], &message->start_clock) &&
               read_clock(arguments[4], &message->play_clock);
        message->role = arguments[1];
        message->rules = fits ? fy_item_contents(arguments[2]) : message->rules;
    }
    if (fits && (kind == FY_PLAY || kind == FY_STOP)) {
        message->moves = arguments[count - 1];
        message->own_move = count == 4 ? arguments[2] : (fy_slice){"", 0};
        fits = message->moves.length <= MAX_MOVES_BYTES && message->own_move.length <= MAX_MOVES_BYTES;
    }
    return fits ? FY_OK : MALFORMED(error, "expected %s", forms[kind].form);
}

fy_status fy_message_read(fy_slice text, fy_message *message, fy_error *error) {
    *message = (fy_message){.kind = FY_INFO};
    fy_slice whole, name, arguments[MAX_ARGUMENTS + 1];
    if (!next_token(&(fy_slice){text.bytes, text.length}, &name))
        return FY_OK;
    if (!fy_next_item(&text, &whole) || !fy_item_is_list(whole) || next_token(&text, &name))
        return MALFORMED(error, "a message is one list, with balanced brackets");
    fy_slice rest = fy_item_contents(whole);
    fy_next_item(&rest, &name);
    size_t count = 0;
    while (count < FY_COUNT(arguments) && fy_next_item(&rest, &arguments[count]))
        count++;
    for (size_t kind = 0; kind < FY_COUNT(forms); kind++)
        if (fy_slice_equals(name, (fy_slice){forms[kind].name, strlen(forms[kind].name)})) {
            message->kind = (fy_message_kind)kind;
            return read_arguments(arguments, count, message, error);
        }
    return MALFORMED(error, "a message begins with INFO, PING, PREVIEW, START, PLAY, STOP or ABORT");
}
