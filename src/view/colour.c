#include "view/colour.h"

#include "syntax/pattern.h"
#include "syntax/print.h"

#include <math.h>
#include <strings.h>

enum { BLACK = 0x000000, WHITE = 0xFFFFFF, HEX_DIGITS = 6 };

static const struct {
    const char *name;
    uint32_t rgb;
} palette[] = {
    {"red", 0xCF3F3A},  {"orange", 0xF0913A}, {"yellow", 0xF2C53D}, {"green", 0x2F8548}, {"teal", 0x18818A},
    {"blue", 0x2F6FD0}, {"purple", 0x8352C7}, {"pink", 0xEE8FB8},   {"brown", 0x96633A}, {"grey", 0x6B7380},
    {"gray", 0x6B7380}, {"black", 0x23262D},  {"white", 0xFAFAF7},
};

static bool read_hex(const char *digits, uint32_t *rgb) {
    size_t length = strlen(digits);
    if ((length != HEX_DIGITS && length != HEX_DIGITS / 2) || strspn(digits, "0123456789abcdefABCDEF") != length)
        return false;
    char full[HEX_DIGITS + 1] = {0};
    for (size_t i = 0; i < HEX_DIGITS; i++)
        full[i] = digits[i * length / HEX_DIGITS];
    *rgb = (uint32_t)strtoul(full, NULL, 16);
    return true;
}

static bool read_name(const char *name, uint32_t *rgb) {
    for (size_t i = 0; i < FY_COUNT(palette); i++) {
        *rgb = palette[i].rgb;
        if (strcasecmp(name, palette[i].name) == 0)
            return true;
    }
    return name[0] == '#' && read_hex(name + 1, rgb);
}

static fy_span blame(const fy_game *game, const fy_term *text, const fy_term *value) {
    const fy_rule_vector *rules = &game->program.keywords[FY_VIEW_COLOUR]->rules;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_term *const *args = rules->items[i]->head->args;
        if (fy_may_unify(args[0], text) && fy_may_unify(args[1], value))
            return rules->items[i]->head_span;
    }
    return FY_NOWHERE;
}

fy_status fy_colour_of(const fy_game *game, fy_eval *eval, const fy_term *text, fy_term_vector *answers,
                       fy_colour *colour, fy_error *error) {
    *colour = (fy_colour){0};
    if (game->program.keywords[FY_VIEW_COLOUR]->rules.count == 0)
        return FY_OK;
    FY_TRY(fy_eval_ask(eval, FY_VIEW_COLOUR, text, answers, error));
    if (answers->count == 0)
        return FY_OK;
    fy_terms_sort(answers->items, answers->count);
    const fy_term *value = answers->items[0];
    colour->use = fy_term_is(value, "tile", 1) ? FY_TILE : FY_PIECE;
    const fy_term *shade = colour->use == FY_TILE ? value->args[0] : value;
    char name[16] = "";
    if ((shade->kind == FY_ATOM || shade->kind == FY_STRING) && strlen(shade->name) < sizeof name) {
        const char *start = shade->name + (shade->name[0] == '"'); /* In infix, a string's name has its quotes. */
        memcpy(name, start, strcspn(start, start == shade->name ? "" : "\""));
    }
    if (read_name(name, &colour->rgb))
        return FY_OK;
    fy_fail(error, FY_INVALID, blame(game, text, value), "%s is not a colour",
            fy_brief(shade, game->program.syntax).text);
    fy_suggest(error, "use red, orange, yellow, green, teal, blue, purple, pink, brown, grey, black, white, or text "
                      "such as #3a7bd5");
    return FY_INVALID;
}

static unsigned channel(uint32_t rgb, unsigned index) {
    return rgb >> (16 - 8 * index) & 0xFF;
}

/* As WCAG defines it, from 0 to 1. */
static double luminance(uint32_t rgb) {
    static const double weights[] = {0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (unsigned i = 0; i < FY_COUNT(weights); i++) {
        double level = channel(rgb, i) / 255.0;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

uint32_t fy_ink_on(uint32_t rgb) {
    return luminance(rgb) > 0.183 ? BLACK : WHITE;
}

/* The nearest in the cube of 216 colours that terminals share, whose levels are 0, 95, 135, 175, 215 and 255. */
static unsigned terminal_colour(uint32_t rgb) {
    unsigned number = 0;
    for (unsigned i = 0; i < 3; i++) {
        unsigned level = channel(rgb, i);
        number = 6 * number + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    return 16 + number;
}

void fy_add_in_colour(fy_text *out, const char *text, fy_colour colour) {
    /* The terminal may be dark or light, so a piece that would vanish on either brings its own background. */
    double brightness = luminance(colour.rgb);
    if (colour.use == FY_UNCOLOURED)
        fy_text_add(out, text);
    else if (colour.use == FY_TILE || brightness < 0.08 || brightness > 0.65)
        fy_text_format(out, "\033[38;5;%u;48;5;%um%s\033[0m", terminal_colour(fy_ink_on(colour.rgb)),
                       terminal_colour(colour.rgb), text);
    else
        fy_text_format(out, "\033[1;38;5;%um%s\033[0m", terminal_colour(colour.rgb), text);
}
