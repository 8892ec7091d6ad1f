/* A libFuzzer target: loads its input as a game in the syntax FUZZ_SYNTAX, renders what there is to say about it, and
 * converts and formats it. What the converter writes must parse, and formatting twice must change nothing. */
#include "convert/convert.h"
#include "format/format.h"
#include "syntax/parse.h"
#include "syntax/parser/detect.h"
#include "syntax/render.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require_parses(const fy_text *text, fy_syntax syntax, fy_terms *terms) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_tree tree = {0};
    if (fy_source_decode(&source, "converted", text->bytes, text->length, &diagnostics) == FY_OK &&
        fy_parse_rules(&source, syntax, terms, &tree, &diagnostics) == FY_INVALID) {
        fprintf(stderr, "%s\n%s\n", source.text, diagnostics.list.items[0].detail.message);
        abort();
    }
    fy_tree_free(&tree);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
}

static void convert(const fy_game *game, fy_syntax target) {
    fy_text text = {0};
    fy_diagnostics diagnostics = {0};
    if (fy_convert(game, target, &text, &diagnostics) == FY_OK)
        require_parses(&text, target, game->terms);
    fy_diagnostics_free(&diagnostics);
    fy_text_free(&text);
}

static fy_status format(const char *bytes, size_t size, fy_formatted *formatted) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_source_decode(&source, "input", bytes, size, &diagnostics);
    if (status == FY_OK)
        status = fy_format(&source, bytes, size, FUZZ_SYNTAX, formatted, &diagnostics);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return status;
}

static void format_twice(const char *bytes, size_t size) {
    fy_formatted once = {0}, twice = {0};
    if (format(bytes, size, &once) == FY_OK &&
        (format(once.text.bytes, once.text.length, &twice) != FY_OK || twice.changed)) {
        fprintf(stderr, "%s\n%s\n", once.text.bytes, fy_text_string(&twice.text));
        abort();
    }
    fy_formatted_free(&once);
    fy_formatted_free(&twice);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    format_twice((const char *)bytes, size);
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_game *game = NULL;
    if (fy_source_decode(&source, "input", (const char *)bytes, size, &diagnostics) == FY_OK) {
        fy_detect_syntax(source.text);
        fy_game_load(&source, FUZZ_SYNTAX, &game, &diagnostics);
    }
    for (fy_syntax target = FY_SYNTAX_PROLOG; game && target <= FY_SYNTAX_INFIX; target++)
        convert(game, target);
    fy_text messages = {0};
    fy_render_diagnostics(&messages, &source, &diagnostics, true);
    fy_text_free(&messages);
    fy_game_free(game);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    return 0;
}
