/* Prolog's format/3, when it makes a text. The prelude gives that the form which is asked for. */
#include "builtin/text.h"

#include "syntax/unicode.h"

enum { NO_NUMBER = -1, MOST_FILLS = 16, USUAL_COLUMN = 8 };

typedef struct {
    fy_builtin_call *call;
    const fy_term *arguments; /* A list of those not yet used. */
    fy_text out;
    size_t column_start; /* The offset of the latest column stop. */
    struct {
        size_t offset;
        uint32_t code;
    } fills[MOST_FILLS]; /* Where the current column may be padded, and with what. */
    size_t fill_count;
} formatter;

static fy_status refuse(const formatter *self, const char *problem) {
    return fy_fail(self->call->error, FY_INVALID, self->call->span, "%s", problem);
}

static fy_status take_argument(formatter *self, const fy_term **argument) {
    *argument = self->arguments;
    if (!fy_is_cons(self->arguments))
        return refuse(self, "this format needs more arguments");
    *argument = self->arguments->args[0];
    self->arguments = self->arguments->args[1];
    return FY_OK;
}

static void repeat(formatter *self, uint32_t code, int64_t count) {
    for (; count > 0 && self->out.length <= FY_MAX_TEXT_BYTES && !self->out.failed; count--)
        fy_utf8_add(&self->out, code);
}

static int64_t column_at(const formatter *self, size_t offset) {
    const char *text = fy_text_string(&self->out);
    size_t start = offset;
    while (start > 0 && text[start - 1] != '\n')
        start--;
    int64_t column = 0;
    for (; start < offset; start++)
        column = text[start] == '\t' ? (column | 7) + 1 : column + !fy_utf8_continues(text[start]);
    return column;
}

static void insert_fill(formatter *self, size_t offset, uint32_t code, int64_t count) {
    fy_text rest = {0};
    fy_text_add(&rest, fy_text_string(&self->out) + offset);
    fy_text_truncate(&self->out, offset);
    repeat(self, code, count);
    fy_text_add(&self->out, fy_text_string(&rest));
    self->out.failed |= rest.failed;
    fy_text_free(&rest);
}

/* The padding is shared among the fills, the last ones taking what is left over. With none, it goes at the end. */
static void stop_column(formatter *self, int64_t column) {
    int64_t padding = FY_MAX(column - column_at(self, self->out.length), 0), fills = (int64_t)self->fill_count;
    if (fills == 0)
        repeat(self, ' ', padding);
    for (int64_t i = fills; i-- > 0;)
        insert_fill(self, self->fills[i].offset, self->fills[i].code, padding / fills + (fills - i <= padding % fills));
    self->fill_count = 0;
    self->column_start = self->out.length;
}

/* `decimals` of the digits come after a point, and `separator`, unless it is NUL, parts the others into threes. */
static void add_integer(formatter *self, int64_t value, unsigned base, bool capitals, int64_t decimals,
                        char separator) {
    const char *alphabet = capitals ? "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "0123456789abcdefghijklmnopqrstuvwxyz";
    char digits[64];
    int64_t count = 0;
    for (uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value; rest > 0; rest /= base)
        digits[count++] = alphabet[rest % base];
    fy_text_add(&self->out, value < 0 ? "-" : "");
    for (int64_t place = FY_MAX(count - 1, decimals); place >= 0; place--) {
        fy_text_add_char(&self->out, (char)(place < count ? digits[place] : '0'));
        if (place == decimals && place > 0)
            fy_text_add_char(&self->out, '.');
        else if (separator && place > decimals && (place - decimals) % 3 == 0)
            fy_text_add_char(&self->out, separator);
    }
}

static fy_status format_number(formatter *self, char directive, int64_t number, const fy_term *argument) {
    int64_t value;
    FY_TRY(fy_arithmetic(self->call, argument, &value));
    if (directive == 'r' || directive == 'R') {
        if (number < 2 || number > 36)
            return refuse(self, "~r needs a base from 2 to 36, as in ~16r");
        add_integer(self, value, (unsigned)number, directive == 'R', 0, '\0');
    } else if (directive == 'f') {
        add_integer(self, value, 10, false, 0, '\0');
        fy_text_add(&self->out, number == 0 ? "" : ".");
        repeat(self, '0', number == NO_NUMBER ? 6 : number);
    } else {
        add_integer(self, value, 10, false, FY_MAX(number, 0), directive == 'D' ? ',' : '\0');
    }
    return FY_OK;
}

static fy_status format_argument(formatter *self, char directive, int64_t number) {
    const fy_term *argument;
    FY_TRY(take_argument(self, &argument));
    if (strchr("wpq", directive)) {
        fy_write_term(&self->out, argument, directive != 'w');
    } else if (directive == 'a' || directive == 's') {
        const char *text;
        FY_TRY((directive == 'a' ? fy_atomic_text : fy_any_text)(self->call, argument, &text));
        fy_text_add(&self->out, text);
    } else if (directive == 'c') {
        uint32_t code;
        FY_TRY(fy_character_code(self->call, argument, &code));
        repeat(self, code, number == NO_NUMBER ? 1 : number);
    } else if (directive != 'i') {
        return format_number(self, directive, number, argument);
    }
    return FY_OK;
}

static fy_status run_directive(formatter *self, char directive, int64_t number) {
    if (directive != '\0' && strchr("wpqascidDrRf", directive))
        return format_argument(self, directive, number);
    switch (directive) {
    case '~':
        fy_text_add_char(&self->out, '~');
        return FY_OK;
    case 'n':
    case 'N':
        repeat(self, '\n', directive == 'N' ? column_at(self, self->out.length) > 0 : number == NO_NUMBER ? 1 : number);
        self->column_start = self->out.length;
        return FY_OK;
    case 't':
        if (self->fill_count == MOST_FILLS || (number != NO_NUMBER && (number == 0 || !fy_is_scalar((uint32_t)number))))
            return refuse(self, "this format cannot pad a column so");
        self->fills[self->fill_count].offset = self->out.length;
        self->fills[self->fill_count++].code = number == NO_NUMBER ? ' ' : (uint32_t)number;
        return FY_OK;
    case '|':
        stop_column(self, number);
        return FY_OK;
    case '+':
        stop_column(self, column_at(self, self->column_start) + (number == NO_NUMBER ? USUAL_COLUMN : number));
        return FY_OK;
    default:
        return refuse(self, "a `~` in a format must be followed by one of w p q a s c i d D r R f n N t | + ~");
    }
}

/* Reads what may stand between a tilde and its letter: digits, a backquote and a character, or a star for an argument.
 */
static fy_status read_number(formatter *self, const char **at, int64_t *number) {
    *number = NO_NUMBER;
    if (**at == '`' && (*at)[1] != '\0') {
        fy_character character = fy_utf8_next(*at + 1, strnlen(*at + 1, 4));
        *number = character.code;
        *at += 1 + character.length;
    } else if (**at == '*') {
        const fy_term *argument;
        FY_TRY(take_argument(self, &argument));
        if (argument->kind != FY_INTEGER || argument->value < 0)
            return fy_wrong_type(self->call, "an integer that is not negative", argument);
        *number = FY_MIN(argument->value, 2 * FY_MAX_TEXT_BYTES);
        ++*at;
    } else {
        for (; **at >= '0' && **at <= '9'; ++*at)
            *number = FY_MIN(FY_MAX(*number, 0) * 10 + (**at - '0'), 2 * FY_MAX_TEXT_BYTES);
    }
    return FY_OK;
}

static fy_status run_format(formatter *self, const char *at) {
    for (; *at != '\0' && self->out.length <= FY_MAX_TEXT_BYTES; at++) {
        if (*at != '~') {
            fy_text_add_char(&self->out, *at);
            self->column_start = *at == '\n' ? self->out.length : self->column_start;
            continue;
        }
        int64_t number;
        at++;
        FY_TRY(read_number(self, &at, &number));
        FY_TRY(run_directive(self, *at, number));
    }
    return *at == '\0' && fy_is_cons(self->arguments) ? refuse(self, "this format has too many arguments") : FY_OK;
}

static fy_status format(fy_builtin_call *call) {
    const fy_term *arguments = call->args[1], *result;
    formatter self = {call, .arguments = fy_is_list(arguments) ? arguments : fy_list(call->terms, 1, &arguments)};
    FY_NEED(self.arguments, call->error);
    const char *text;
    FY_TRY(fy_any_text(call, call->args[0], &text));
    FY_TRY(fy_finish_text(call, run_format(&self, text), &self.out, FY_STRING_FORM, &result));
    return fy_answer_at(call, 2, result);
}

const fy_builtin fy_format_builtins[] = {
    {"$format", 3, {ARG1 | ARG2}, 0, format},
    {0},
};
