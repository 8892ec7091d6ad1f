#include "syntax/decode.h"

#include "base/vector.h"
#include "syntax/unicode.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

/* ICU tells code pages apart by the statistics of prose, which rules are not: its first choice takes UTF-8 with long
 * comments for Latin-1, and Windows-1252 for Latin-2. So only its word on the forms of Unicode is taken. */
static const char *encoding_of(const char *bytes, int32_t size, UErrorCode *status) {
    enum { NO_EVIDENCE = 10 }; /* The confidence with which any bytes at all are UTF-16. */
    UCharsetDetector *detector = ucsdet_open(status);
    ucsdet_setText(detector, bytes, size, status);
    int32_t count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, status);
    const char *encoding = "windows-1252";
    while (count-- > 0) /* From the least likely to the most. */
        if (strstr(ucsdet_getName(matches[count], status), "UTF") &&
            ucsdet_getConfidence(matches[count], status) > NO_EVIDENCE)
            encoding = ucsdet_getName(matches[count], status);
    ucsdet_close(detector);
    if (*status == U_INVALID_CHAR_FOUND) /* That is how it says that nothing matched. */
        *status = U_ZERO_ERROR;
    return encoding;
}

static bool add_cleaned(fy_text *out, const char *text, size_t size) {
    enum { DOS_END_OF_FILE = 0x1A };
    size_t returns = 0; /* Just before `at`. With a line feed after them, they are all one line end. */
    for (size_t at = 0; at < size;) {
        fy_character character = fy_utf8_next(text + at, size - at);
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

const char *fy_encoding_of(const char *bytes, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    const char *encoding = encoding_of(bytes, (int32_t)size, &status);
    return U_FAILURE(status) ? NULL : encoding;
}

fy_text fy_recode(const char *to, const char *from, const char *bytes, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    size_t room = U8_MAX_LENGTH * size + 1; /* Only the pages that are written cost memory. */
    char *text = to && from ? malloc(room) : NULL;
    int32_t length = text ? ucnv_convert(to, from, text, (int32_t)room, bytes, (int32_t)size, &status) : 0;
    if (text && U_SUCCESS(status))
        return (fy_text){text, (size_t)length, room, false};
    free(text);
    return (fy_text){.failed = true};
}

bool fy_decode_text(fy_text *out, const char *bytes, size_t size) {
    fy_text text = fy_recode("UTF-8", fy_encoding_of(bytes, size), bytes, size);
    out->failed |= text.failed;
    bool is_text = out->failed || add_cleaned(out, text.bytes, text.length);
    fy_text_free(&text);
    return is_text;
}
