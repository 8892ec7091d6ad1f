/* Built-ins that join texts and take them apart. */
#include "builtin/text.h"

#include "syntax/unicode.h"

/* The texts of the known arguments in a set. The others are NULL. */
static fy_status known_texts(const fy_builtin_call *call, unsigned arguments, const char **texts) {
    for (size_t i = 0; i < FY_MAX_BUILTIN_ARITY; i++) {
        texts[i] = NULL;
        if ((arguments >> i & 1) && call->args[i])
            FY_TRY(fy_atomic_text(call, call->args[i], &texts[i]));
    }
    return FY_OK;
}

/* The argument itself if it is known, since it has been compared as text. */
static const fy_term *piece(const fy_builtin_call *call, size_t position, fy_text_form form, const char *bytes,
                            size_t length) {
    return call->args[position] ? call->args[position] : fy_text_term(call->terms, form, bytes, length);
}

static fy_status concat(fy_builtin_call *call, fy_text_form form) {
    const char *texts[FY_MAX_BUILTIN_ARITY];
    FY_TRY(known_texts(call, ARG1 | ARG2 | ARG3, texts));
    const char *front = texts[0], *back = texts[1], *whole = texts[2];
    if (!whole) {
        fy_text joined = {0};
        const fy_term *result;
        fy_text_format(&joined, "%s%s", front, back);
        FY_TRY(fy_finish_text(call, FY_OK, &joined, form, &result));
        return fy_answer_at(call, 2, result);
    }
    size_t length = strlen(whole), front_length = front ? strlen(front) : 0, back_length = back ? strlen(back) : 0;
    if (front_length + back_length > length || (front && strncmp(front, whole, front_length) != 0))
        return FY_OK;
    size_t last = front ? front_length : length - back_length;
    for (size_t cut = front || back ? last : 0; cut <= last; cut++) {
        if (fy_utf8_continues(whole[cut]) || (back && strcmp(back, whole + cut) != 0))
            continue;
        if (!call->yield(
                call, FY_SOLUTION(piece(call, 0, form, whole, cut), piece(call, 1, form, whole + cut, length - cut))))
            break;
    }
    return FY_OK;
}

static fy_status atom_concat(fy_builtin_call *call) {
    return concat(call, FY_ATOM_FORM);
}

static fy_status string_concat(fy_builtin_call *call) {
    return concat(call, FY_STRING_FORM);
}

/* A known number, or -1. */
static int64_t count_at(const fy_builtin_call *call, size_t position) {
    return call->args[position] ? call->args[position]->value : -1;
}

/* sub_atom(Whole, Before, Length, After, Part). `offsets` are those of the `total` characters, and of the end. */
static fy_status offer_parts(fy_builtin_call *call, fy_text_form form, const char *const *texts, const size_t *offsets,
                             int64_t total) {
    int64_t before = count_at(call, 1), length = count_at(call, 2), after = count_at(call, 3);
    size_t part_bytes = texts[4] ? strlen(texts[4]) : 0;
    if (texts[4])
        length = (int64_t)fy_count_characters(texts[4], part_bytes);
    if (before > total || length > total || after > total)
        return FY_OK;
    fy_status status = FY_OK;
    for (int64_t start = FY_MAX(before, 0); start <= (before < 0 ? total : before); start++) {
        int64_t fixed_end = length >= 0 ? start + length : total - after;
        bool is_fixed = length >= 0 || after >= 0;
        for (int64_t end = is_fixed ? fixed_end : start;
             end >= start && end <= (is_fixed ? FY_MIN(fixed_end, total) : total); end++) {
            const char *part = texts[0] + offsets[start];
            if ((after >= 0 && end != total - after) || (texts[4] && strncmp(part, texts[4], part_bytes) != 0))
                continue;
            const fy_term *const *solution = FY_SOLUTION(
                call->args[0], fy_integer(call->terms, start), fy_integer(call->terms, end - start),
                fy_integer(call->terms, total - end), piece(call, 4, form, part, offsets[end] - offsets[start]));
            if (!fy_offer(call, solution, &status))
                return status;
        }
    }
    return FY_OK;
}

static fy_status sub_text(fy_builtin_call *call, fy_text_form form) {
    const char *texts[FY_MAX_BUILTIN_ARITY];
    FY_TRY(known_texts(call, ARG1 | ARG5, texts));
    for (size_t i = 1; i <= 3; i++)
        FY_TRY(fy_require_natural(call, i));
    size_t bytes = strlen(texts[0]), count = 0, *offsets = FY_ALLOCATE(size_t, bytes + 1);
    FY_NEED(offsets, call->error);
    for (size_t i = 0; i <= bytes; i++)
        if (!fy_utf8_continues(texts[0][i]))
            offsets[count++] = i;
    fy_status status = offer_parts(call, form, texts, offsets, (int64_t)count - 1);
    free(offsets);
    return status;
}

static fy_status sub_atom(fy_builtin_call *call) {
    return sub_text(call, FY_ATOM_FORM);
}

static fy_status sub_string(fy_builtin_call *call) {
    return sub_text(call, FY_STRING_FORM);
}

static fy_status join_list(fy_builtin_call *call, const char *separator, size_t result_at) {
    FY_TRY(fy_require_list(call, call->args[0]));
    fy_text joined = {0};
    fy_status status = FY_OK;
    for (const fy_term *cell = call->args[0]; status == FY_OK && fy_is_cons(cell) && joined.length <= FY_MAX_TEXT_BYTES;
         cell = cell->args[1]) {
        const char *text;
        status = fy_atomic_text(call, cell->args[0], &text);
        fy_text_add(&joined, cell == call->args[0] ? "" : separator);
        fy_text_add(&joined, text);
    }
    const fy_term *result;
    FY_TRY(fy_finish_text(call, status, &joined, FY_ATOM_FORM, &result));
    return fy_answer_at(call, result_at, result);
}

static fy_status join_atomics(fy_builtin_call *call) {
    return join_list(call, "", 1);
}

static fy_status answer_pieces(fy_builtin_call *call, size_t position, fy_term_vector *pieces, bool complete) {
    const fy_term *list = complete ? fy_list(call->terms, pieces->count, pieces->items) : NULL;
    free((void *)pieces->items);
    return fy_answer_at(call, position, list);
}

static fy_status join_or_split(fy_builtin_call *call) {
    const char *separator, *rest;
    FY_TRY(fy_atomic_text(call, call->args[1], &separator));
    if (call->args[0])
        return join_list(call, separator, 2);
    if (separator[0] == '\0')
        return fy_wrong_type(call, "a separator that is not empty", call->args[1]);
    FY_TRY(fy_atomic_text(call, call->args[2], &rest));
    fy_term_vector pieces = {0};
    bool complete = true;
    while (complete && rest) {
        const char *end = strstr(rest, separator);
        complete = FY_PUSH(&pieces, fy_atom_sized(call->terms, rest, end ? (size_t)(end - rest) : strlen(rest)));
        rest = end ? end + strlen(separator) : NULL;
    }
    return answer_pieces(call, 0, &pieces, complete);
}

static const char *next_character(const char *at) {
    while (fy_utf8_continues(*++at))
        ;
    return at;
}

static bool is_among(const char *character, const char *set) {
    size_t length = (size_t)(next_character(character) - character);
    while (*set != '\0' && strncmp(set, character, length) != 0)
        set++;
    return *set != '\0';
}

static const char *trim_end(const char *start, const char *end, const char *padding) {
    for (const char *last = end; last-- > start;) {
        if (fy_utf8_continues(*last))
            continue;
        if (!is_among(last, padding))
            break;
        end = last;
    }
    return end;
}

/* Padding is skipped before the next separator is sought, so separators that are also padding count as one. As in
 * SWI-Prolog, one of those still ends an empty piece if it comes straight after a separator that is not padding. */
static fy_status split_string(fy_builtin_call *call) {
    const char *at, *separators, *padding;
    FY_TRY(fy_any_text(call, call->args[0], &at));
    FY_TRY(fy_any_text(call, call->args[1], &separators));
    FY_TRY(fy_any_text(call, call->args[2], &padding));
    const char *end = trim_end(at, at + strlen(at), padding);
    fy_term_vector pieces = {0};
    for (bool padded = true;; padded = is_among(at, padding), at = next_character(at)) {
        bool skips = at < end && (padded || !is_among(at, separators));
        while (skips && at < end && is_among(at, padding))
            at = next_character(at);
        const char *start = at;
        while (at < end && !is_among(at, separators))
            at = next_character(at);
        bool complete = FY_PUSH(&pieces, fy_string(call->terms, start, (size_t)(trim_end(start, at, padding) - start)));
        if (!complete || at == end)
            return answer_pieces(call, 3, &pieces, complete);
    }
}

static fy_status string_code(fy_builtin_call *call) {
    const char *at;
    FY_TRY(fy_require_natural(call, 0));
    FY_TRY(fy_any_text(call, call->args[1], &at));
    fy_status status = FY_OK;
    for (int64_t index = 1; *at != '\0'; index++, at = next_character(at)) {
        if (call->args[0] && call->args[0]->value != index)
            continue;
        const fy_term *code = fy_integer(call->terms, fy_utf8_next(at, (size_t)(next_character(at) - at)).code);
        if (!fy_offer(call, FY_SOLUTION(fy_integer(call->terms, index), call->args[1], code), &status))
            break;
    }
    return status;
}

const fy_builtin fy_substring_builtins[] = {
    {"atom_concat", 3, {ARG1 | ARG2, ARG3}, 0, atom_concat},
    {"string_concat", 3, {ARG1 | ARG2, ARG3}, 0, string_concat},
    {"sub_atom", 5, {ARG1}, 0, sub_atom},
    {"sub_string", 5, {ARG1}, 0, sub_string},
    {"atomic_list_concat", 2, {ARG1}, 0, join_atomics},
    {"atomic_list_concat", 3, {ARG1 | ARG2, ARG2 | ARG3}, 0, join_or_split},
    {"split_string", 4, {ARG1 | ARG2 | ARG3}, 0, split_string},
    {"string_code", 3, {ARG2}, 0, string_code},
    {0},
};
