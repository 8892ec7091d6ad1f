#include "base/text.h"

#include "base/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool make_room(fy_text *text, size_t extra) {
    size_t total = text->length + extra + 1;
    if (!text->failed && total > text->capacity)
        text->failed = !fy_vector_grow((void *)&text->bytes, &text->capacity, total, 1);
    return !text->failed;
}

void fy_text_add_bytes(fy_text *text, const char *bytes, size_t length) {
    if (length == 0 || !make_room(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void fy_text_add(fy_text *text, const char *string) {
    fy_text_add_bytes(text, string, strlen(string));
}

void fy_text_add_char(fy_text *text, char character) {
    fy_text_add_bytes(text, &character, 1);
}

void fy_text_format(fy_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0 || !make_room(text, (size_t)length))
        return;
    va_start(arguments, format);
    text->length += (size_t)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *fy_text_string(const fy_text *text) {
    return text->length > 0 ? text->bytes : "";
}

void fy_text_truncate(fy_text *text, size_t length) {
    if (length >= text->length)
        return;
    text->length = length;
    text->bytes[length] = '\0';
}

void fy_text_free(fy_text *text) {
    free(text->bytes);
    *text = (fy_text){0};
}
