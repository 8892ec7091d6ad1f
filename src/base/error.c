#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Ends a message that overflowed with an ellipsis, between two UTF-8 characters. */
FY_VPRINTF(3) static void format_into(char *buffer, size_t size, const char *format, va_list arguments) {
    int wanted = vsnprintf(buffer, size, format, arguments);
    if (wanted < 0 || (size_t)wanted < size)
        return;
    size_t end = size - sizeof "...";
    while (end > 0 && ((unsigned char)buffer[end] & 0xC0) == 0x80)
        end--;
    memcpy(buffer + end, "...", sizeof "...");
}

fy_status fy_fail(fy_error *error, fy_status status, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_into(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->span = span;
    error->help[0] = '\0';
    return status;
}

void fy_suggest(fy_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_into(error->help, sizeof error->help, format, arguments);
    va_end(arguments);
}
