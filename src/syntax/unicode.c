#include "syntax/unicode.h"

#include "base/vector.h"

typedef struct {
    uint32_t first, last;
} range;

static bool within(uint32_t code, const range *ranges, size_t count) {
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

#define WITHIN(code, ranges) within(code, ranges, FY_COUNT(ranges))

bool fy_is_scalar(uint32_t code) {
    return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

fy_character fy_utf8_next(const char *bytes, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)bytes[0];
    fy_character lone = {lead, 1, lead < 0x80};
    uint32_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC2 || lead > 0xF4 || length > size)
        return lone;
    uint32_t code = lead & (0x7FU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if (!fy_utf8_continues(bytes[i]))
            return lone;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    return code >= least[length] && fy_is_scalar(code) ? (fy_character){code, length, true} : lone;
}

void fy_utf8_add(fy_text *text, uint32_t code) {
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[length] | code);
    fy_text_add_bytes(text, bytes, length);
}

uint32_t fy_lower_case(uint32_t code) {
    /* Where the offset is 1, capitals and small letters alternate. */
    static const struct {
        uint16_t first, last;
        int16_t offset;
    } capitals[] = {
        {'A', 'Z', 32},      {0xC0, 0xD6, 32},    {0xD8, 0xDE, 32},   {0x100, 0x12E, 1},    {0x130, 0x130, -199},
        {0x132, 0x136, 1},   {0x139, 0x147, 1},   {0x14A, 0x176, 1},  {0x178, 0x178, -121}, {0x179, 0x17D, 1},
        {0x1CD, 0x1DB, 1},   {0x1DE, 0x1EE, 1},   {0x1F8, 0x21E, 1},  {0x386, 0x386, 38},   {0x388, 0x38A, 37},
        {0x38C, 0x38C, 64},  {0x38E, 0x38F, 63},  {0x391, 0x3AB, 32}, {0x400, 0x40F, 80},   {0x410, 0x42F, 32},
        {0x460, 0x480, 1},   {0x48A, 0x4BE, 1},   {0x4C1, 0x4CD, 1},  {0x4D0, 0x52E, 1},    {0x531, 0x556, 48},
        {0x1E00, 0x1E94, 1}, {0x1EA0, 0x1EFE, 1},
    };
    for (size_t i = 0; i < FY_COUNT(capitals) && code >= capitals[i].first; i++)
        if (code <= capitals[i].last && (capitals[i].offset != 1 || (code - capitals[i].first) % 2 == 0))
            return code + (uint32_t)capitals[i].offset;
    return code;
}

bool fy_is_sign(uint32_t code) {
    /* The pattern `sign` of grammar/prolog.l spells the same ranges in UTF-8. */
    static const range signs[] = {{0xA1, 0xA9}, {0xAB, 0xB4}, {0xB6, 0xB9},     {0xBB, 0xBF},
                                  {0xD7, 0xD7}, {0xF7, 0xF7}, {0x2000, 0x2BFF}, {0x1F000, 0x1FFFF}};
    return WITHIN(code, signs);
}

bool fy_is_curly_quote(uint32_t code) {
    return code >= 0x2018 && code <= 0x201F;
}

bool fy_is_control(uint32_t code) {
    static const range controls[] = {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
    return WITHIN(code, controls);
}

uint32_t fy_plain_blank(uint32_t code) {
    static const range spaces[] = {
        {0xA0, 0xA0}, {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}};
    static const range line_ends[] = {{0x85, 0x85}, {0x2028, 0x2029}};
    static const range unseen[] = {
        {0xAD, 0xAD}, {0x200B, 0x200B}, {0x200E, 0x200F}, {0x2060, 0x2060}, {0xFEFF, 0xFEFF}};
    if (WITHIN(code, spaces))
        return ' ';
    if (WITHIN(code, line_ends))
        return '\n';
    return WITHIN(code, unseen) ? 0 : code;
}

unsigned fy_character_width(uint32_t code) {
    static const range combining[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200F},
                                      {0x20D0, 0x20FF}, {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}};
    static const range wide[] = {
        {0x1100, 0x115F},   {0x26AA, 0x26AB},   {0x2705, 0x2705},   {0x274C, 0x274C},   {0x2B1B, 0x2B1C},
        {0x2B50, 0x2B50},   {0x2B55, 0x2B55},   {0x2E80, 0x303E},   {0x3041, 0xA4CF},   {0xAC00, 0xD7A3},
        {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F},
        {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F9FF}, {0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD},
    };
    if (WITHIN(code, combining))
        return 0;
    return WITHIN(code, wide) ? 2 : 1;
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
