#include "syntax/parser/detect.h"

#include "syntax/names.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\n\v\f"

/* Marks are counted, so that a slip into another syntax is reported as the slip that it is. */
typedef struct {
    size_t kif, infix, prolog;
    bool declares;       /* Prolog's op/3, after which any mark may be Prolog's. */
    size_t stops, necks; /* Both Prolog and infix may have these. */
} evidence;

static bool starts(const char *at, const char *text) {
    return *at == *text && strncmp(at, text, strlen(text)) == 0;
}

static bool is_blank(char byte) {
    return byte != '\0' && strchr(BLANKS, byte);
}

/* What follows the comment or quotation at `at`, or `at` if there is none. */
static const char *skip_aside(const char *at) {
    if (*at == '%' || starts(at, "#!/"))
        return at + strcspn(at, "\n");
    if (starts(at, "/*")) {
        const char *end = fy_comment_end(at);
        return end ? end : at + strlen(at);
    }
    if (*at != '\'' && *at != '"')
        return at;
    const char *end = at + 1;
    while (*end != '\0' && *end != '\n' && *end != *at)
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
    return end + (*end == *at);
}

static bool opens_kif_sentence(const char *at) {
    static const char *const keywords[] = {"(<=", "(role", "(init"};
    for (size_t i = 0; *at == '(' && i < FY_COUNT(keywords); i++)
        if (strncasecmp(at, keywords[i], strlen(keywords[i])) == 0 && is_blank(at[strlen(keywords[i])]))
            return true;
    return false;
}

static evidence gather(const char *text) {
    evidence seen = {0};
    size_t depth = 0;
    for (const char *at = text; *at != '\0';) {
        const char *next = skip_aside(at);
        bool new_word = at == text || is_blank(at[-1]);
        if (*at == '/' && !new_word && !strchr(").,", at[-1]))
            next = at; /* Within an infix name. */
        seen.prolog += next != at && *at == '/';
        if (next != at) {
            at = next;
            continue;
        }
        seen.kif += depth == 0 && (new_word || at[-1] == ')') && opens_kif_sentence(at);
        seen.infix += *at == '&' || *at == '~' || starts(at, "::") || starts(at, "==>");
        seen.prolog += *at == '\\' || (*at == ',' && depth == 0);
        seen.prolog += starts(at, "-->");
        seen.declares |=
            starts(at, ":-") && starts(at + 2 + strspn(at + 2, BLANKS), "op(") && (at == text || at[-1] == '\n');
        seen.necks += starts(at, ":-");
        seen.stops += *at == '.' && (at[1] == '\0' || at[1] == '%' || is_blank(at[1]));
        if (*at == '(' || *at == '[')
            depth++;
        else if ((*at == ')' || *at == ']') && depth > 0)
            depth--;
        at++;
    }
    return seen;
}

fy_syntax fy_detect_syntax(const char *text) {
    const char *first = text + strspn(text, BLANKS);
    while (*first == '%' || starts(first, "#!/") || starts(first, "/*")) {
        first = skip_aside(first);
        first += strspn(first, BLANKS);
    }
    if (*first == ';' || *first == '(')
        return FY_SYNTAX_KIF;
    evidence seen = gather(text);
    seen.prolog += starts(first, ":-");
    if (seen.kif > seen.necks)
        return FY_SYNTAX_KIF;
    if (seen.prolog > seen.infix || seen.declares)
        return FY_SYNTAX_PROLOG;
    return seen.infix == 0 && seen.stops > 0 ? FY_SYNTAX_PROLOG : FY_SYNTAX_INFIX;
}

fy_status fy_refuse_markup(const fy_source *source, uint32_t start, fy_diagnostics *diagnostics) {
    static const char page_help[] = "download the raw file rather than the page that shows it";
    static const struct {
        const char *start, *what, *help;
    } markups[] = {
        {"<!doctype", "an HTML page", page_help},
        {"<html", "an HTML page", page_help},
        {"<head", "an HTML page", page_help},
        {"<body", "an HTML page", page_help},
        {"<meta", "an HTML page", page_help},
        {"<pre", "an HTML page", page_help},
        {"<div", "an HTML page", page_help},
        {"<!--", "an HTML page", page_help},
        {"<?xml", "an XML or HTML document", page_help},
        {"```", "a Markdown code block", "remove the lines of backquotes around the rules"},
        {"{\"", "JSON", "a game's rules are written in Prolog style, KIF or infix"},
    };
    uint32_t first = start + (uint32_t)strspn(source->text + start, BLANKS);
    for (size_t i = 0; i < FY_COUNT(markups); i++) {
        uint32_t length = (uint32_t)strlen(markups[i].start);
        if (strncasecmp(source->text + first, markups[i].start, length) != 0)
            continue;
        fy_span span = {first, first + length};
        fy_suggest(fy_report_error(diagnostics, span, "this is %s, not a rule file", markups[i].what), "%s",
                   markups[i].help);
        return diagnostics->status;
    }
    return FY_OK;
}
