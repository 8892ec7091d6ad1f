/* The harness's helpers for loading games. */
#include "harness.h"

#include "syntax/render.h"

static void release_source(void *source) {
    fy_source_free(source);
}

static void release_game(void *game) {
    fy_game_free(game);
}

static const fy_game *load_input(fy_text_input input) {
    fy_source *source = test_keep(calloc(1, sizeof *source));
    fy_diagnostics diagnostics = {0};
    fy_game *game = NULL;
    test_defer(release_source, source);
    fy_status status = input.path ? fy_source_read(source, input.path, &diagnostics)
                                  : fy_source_decode(source, "test.gdl", input.text, input.size, &diagnostics);
    if (status != FY_OK || fy_game_load(source, FY_SYNTAX_DETECT, &game, &diagnostics) != FY_OK) {
        fy_text report = {0};
        fy_render_diagnostics(&report, source, &diagnostics, false);
        ck_abort_msg("%s", fy_text_string(&report));
    }
    fy_diagnostics_free(&diagnostics);
    test_defer(release_game, game);
    return game;
}

const fy_game *load_rules(const char *text) {
    return load_input((fy_text_input){.text = text, .size = strlen(text)});
}

const fy_game *load_bundled(const char *file) {
    return load_input((fy_text_input){.path = source_path(test_format("games/%s", file))});
}
