/* Loading games, and their terms. */
#include "api/objects.h"
#include "syntax/parse.h"
#include "syntax/print.h"

static const fy_syntax syntaxes[] = {
    [FERRY_SYNTAX_DETECT] = FY_SYNTAX_DETECT,
    [FERRY_SYNTAX_PROLOG] = FY_SYNTAX_PROLOG,
    [FERRY_SYNTAX_KIF] = FY_SYNTAX_KIF,
    [FERRY_SYNTAX_INFIX] = FY_SYNTAX_INFIX,
};

typedef struct {
    const char *path; /* Or NULL for the text. */
    const char *text;
    size_t size;
    ferry_syntax syntax;
} rule_input;

static fy_status read_rules(ferry_game *game, const rule_input *input, fy_diagnostics *diagnostics) {
    FY_TRY(input->path ? fy_source_read(&game->source, input->path, diagnostics)
                       : fy_source_decode(&game->source, "<rules>", input->text, input->size, diagnostics));
    if ((size_t)input->syntax >= FY_COUNT(syntaxes))
        return fy_report_error(diagnostics, FY_NOWHERE, "there is no syntax %d", (int)input->syntax)->status;
    return fy_game_load(&game->source, syntaxes[input->syntax], &game->rules, diagnostics);
}

static ferry_status load(const rule_input *input, ferry_game **game, ferry_report **report, ferry_error *error) {
    fy_error cause;
    if (report)
        *report = NULL;
    *game = FY_ALLOCATE(ferry_game, 1);
    if (!*game)
        return fy_api_result(NULL, fy_out_of_memory(&cause), &cause, error);

    fy_diagnostics diagnostics = {0};
    fy_status status = read_rules(*game, input, &diagnostics) == FY_OK && diagnostics.status == FY_OK
                           ? FY_OK
                           : fy_api_first_error(&diagnostics, &cause);
    if (report && status != FY_MEMORY) {
        *report = fy_api_report(&(*game)->source, &diagnostics);
        status = *report ? status : fy_out_of_memory(&cause);
    }
    fy_diagnostics_free(&diagnostics);
    ferry_status result = fy_api_result(&(*game)->source, status, &cause, error);
    if (result != FERRY_OK) {
        ferry_game_free(*game);
        *game = NULL;
    }
    return result;
}

ferry_status ferry_game_load(const char *text, size_t size, ferry_syntax syntax, ferry_game **game,
                             ferry_report **report, ferry_error *error) {
    return load(&(rule_input){.text = text, .size = size, .syntax = syntax}, game, report, error);
}

ferry_status ferry_game_load_file(const char *path, ferry_syntax syntax, ferry_game **game, ferry_report **report,
                                  ferry_error *error) {
    return load(&(rule_input){.path = path, .syntax = syntax}, game, report, error);
}

void ferry_game_free(ferry_game *game) {
    if (!game)
        return;
    fy_game_free(game->rules);
    fy_source_free(&game->source);
    free(game);
}

ferry_terms ferry_game_roles(const ferry_game *game) {
    return (ferry_terms){game->rules->roles.items, game->rules->roles.count};
}

const char *ferry_term_text(const ferry_game *game, const ferry_term *term) {
    fy_text text = {0};
    fy_print_prefix(&text, term, game->rules->program.syntax);
    /* As an atom's name, the text is stored once, safely between threads, for as long as the game lives. */
    const fy_term *atom = text.failed ? NULL : fy_atom(game->rules->terms, fy_text_string(&text));
    fy_text_free(&text);
    return atom ? atom->name : NULL;
}

ferry_status ferry_term_parse(const ferry_game *game, const char *text, const ferry_term **term, ferry_error *error) {
    fy_error cause;
    fy_status status =
        fy_parse_prefix(text, strlen(text), game->rules->program.syntax, game->rules->terms, term, &cause);
    cause.span = FY_NOWHERE; /* It is not in the rules. */
    return fy_api_result(NULL, status, &cause, error);
}

const char *ferry_term_name(const ferry_term *term) {
    return term->kind == FY_INTEGER ? NULL : fy_functor(term)->name;
}

ferry_terms ferry_term_arguments(const ferry_term *term) {
    return (ferry_terms){term->args, term->arity};
}

int64_t ferry_term_integer(const ferry_term *term) {
    return term->kind == FY_INTEGER ? term->value : 0;
}
