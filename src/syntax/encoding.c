#include "syntax/encoding.h"

#include "base/vector.h"
#include "syntax/unicode.h"

typedef struct {
    uint32_t width; /* Of a code unit, in bytes. */
    bool big_endian;
} encoding;

static uint32_t unit_at(const char *bytes, encoding form) {
    uint32_t unit = 0;
    for (uint32_t i = 0; i < form.width; i++)
        unit = unit << 8 | (unsigned char)bytes[form.big_endian ? i : form.width - 1 - i];
    return unit;
}

/* A rule file starts with a byte-order mark or with ASCII, and either shows the width of its units. */
static encoding guess_encoding(const char *bytes, size_t size) {
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < FY_COUNT(wide); i++) {
        uint32_t first = size >= wide[i].width ? unit_at(bytes, wide[i]) : 0;
        if (first == 0xFEFF || (first >= '\t' && first < 0x7F && size % wide[i].width == 0))
            return wide[i];
    }
    return (encoding){1, false};
}

static uint32_t from_windows_1252(uint32_t byte) {
    static const uint16_t beyond_latin_1[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
    };
    return byte < 0xA0 ? beyond_latin_1[byte - 0x80] : byte;
}

static fy_character next_character(const char *bytes, size_t size, encoding form) {
    if (form.width == 1) {
        fy_character character = fy_utf8_next(bytes, size);
        return character.valid ? character : (fy_character){from_windows_1252(character.code), 1, true};
    }
    if (size < form.width)
        return (fy_character){FY_REPLACEMENT_CHARACTER, (uint32_t)size, true};
    uint32_t unit = unit_at(bytes, form);
    uint32_t second = form.width == 2 && size >= 4 ? unit_at(bytes + 2, form) : 0;
    if (unit >> 10 == 0xD800 >> 10 && second >> 10 == 0xDC00 >> 10)
        return (fy_character){0x10000 + ((unit & 0x3FF) << 10) + (second & 0x3FF), 4, true};
    return (fy_character){fy_is_scalar(unit) ? unit : FY_REPLACEMENT_CHARACTER, form.width, true};
}

/* The number of leading bytes that need no change. */
static size_t plain_run(const char *bytes, size_t size) {
    size_t length = 0;
    while (length < size && ((unsigned char)(bytes[length] - ' ') < 0x60 || bytes[length] == '\n'))
        length++;
    return length;
}

bool fy_decode_text(fy_text *out, const char *bytes, size_t size) {
    enum { DOS_END_OF_FILE = 0x1A };
    encoding form = guess_encoding(bytes, size);
    size_t returns = 0; /* Just before `at`. With a line feed after them, they are all one line end. */
    for (size_t at = 0; at < size;) {
        size_t run = form.width == 1 && returns == 0 ? plain_run(bytes + at, size - at) : 0;
        fy_text_add_bytes(out, bytes + at, run);
        at += run;
        if (at == size)
            break;
        fy_character character = next_character(bytes + at, size - at, form);
        at += character.length;
        if (character.code == 0)
            return false;
        if (character.code == '\n')
            fy_text_truncate(out, out->length - FY_MIN(returns, out->length));
        returns = character.code == '\r' ? returns + 1 : 0;
        uint32_t code = returns > 0 ? '\n' : fy_plain_blank(character.code);
        if (code != 0 && (code != DOS_END_OF_FILE || at < size))
            fy_utf8_add(out, code);
    }
    return true;
}
