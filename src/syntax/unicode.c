#include "syntax/unicode.h"

#include "base/vector.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

bool fy_is_scalar(uint32_t code) {
    return code <= UCHAR_MAX_VALUE && !U_IS_SURROGATE(code);
}

fy_character fy_utf8_next(const char *bytes, size_t size) {
    int32_t length = 0;
    UChar32 code;
    U8_NEXT((const uint8_t *)bytes, length, (int32_t)FY_MIN(size, U8_MAX_LENGTH), code);
    return code < 0 ? (fy_character){(uint8_t)bytes[0], 1, false}
                    : (fy_character){(uint32_t)code, (uint32_t)length, true};
}

void fy_utf8_add(fy_text *text, uint32_t code) {
    uint8_t bytes[U8_MAX_LENGTH];
    size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, code);
    fy_text_add_bytes(text, (const char *)bytes, length);
}

uint32_t fy_lower_case(uint32_t code) {
    return (uint32_t)u_tolower((UChar32)code);
}

/* This is the pattern `sign` of grammar/prolog.l. */
bool fy_is_sign(uint32_t code) {
    bool latin_1 = code > 0xA0 && code <= 0xFF && !u_isalpha((UChar32)code);
    return latin_1 || (code >= 0x2000 && code <= 0x2BFF) || (code >= 0x1F000 && code <= 0x1FFFF);
}

bool fy_is_curly_quote(uint32_t code) {
    return code >= u'‘' && code <= u'‟';
}

bool fy_is_control(uint32_t code) {
    return (U_GET_GC_MASK((UChar32)code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
           u_hasBinaryProperty((UChar32)code, UCHAR_BIDI_CONTROL);
}

uint32_t fy_plain_blank(uint32_t code) {
    if (code < 0x80)
        return code;
    if (u_isUWhiteSpace((UChar32)code))
        return u_isblank((UChar32)code) ? ' ' : '\n';
    /* The soft hyphen, the zero-width spaces and the direction marks. Joiners stay, since they make up emoji. */
    return code == 0xAD || code == 0x200B || code == 0x2060 || code == 0xFEFF || code == 0x200E || code == 0x200F
               ? 0
               : code;
}

unsigned fy_character_width(uint32_t code) {
    if (U_GET_GC_MASK((UChar32)code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK))
        return 0;
    int32_t width = u_getIntPropertyValue((UChar32)code, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

size_t fy_display_width(const char *bytes, size_t size) {
    size_t width = 0;
    for (size_t at = 0; at < size;) {
        fy_character character = fy_utf8_next(bytes + at, size - at);
        width += fy_character_width(character.code);
        at += character.length;
    }
    return width;
}
